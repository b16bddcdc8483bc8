# What the pod network needs of a node. The steps call only the first three functions here.

check_pod_network_can_run() { if [[ $POD_NETWORK_NAME == flannel ]]; then check_vxlan; fi; }

mend_pod_network() { mend_flannel_range; }

report_pod_network() {
  [[ ! -e $FLANNEL_LEASE ]] || is_waived MTU || report mtu "$(mtu_at "${MARKER[ip]}")"
  if flannel_has_stale_range; then report staleRange "$POD_RANGE"; fi
}

# The module may be built in, so the test is to make a device, in a network namespace that ends at once.
can_make_vxlan() { unshare --net ip link add proof type vxlan id 1 dstport 8472; }

check_vxlan() {
  if is_waived Vxlan; then return; fi
  has_or_gets_module can_make_vxlan ||
    failed Vxlan "the kernel has no vxlan module, which flannel needs. Install the distribution's extra modules for $(uname -r), such as linux-modules-extra-raspi, or reboot if the kernel was updated."
}

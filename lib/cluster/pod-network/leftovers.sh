# A wipe runs without the program, so it clears away what any pod network of ours may have left.

# The beginnings of the names of their iptables chains, as an extended regular expression.
POD_NETWORK_CHAINS=FLANNEL

pod_network_files() { printf '%s\n' /etc/cni/net.d/*.conf{,list} | sed -E '/podman|nerdctl/d'; }

remove_pod_network() {
  local file link range
  # With host-gw, the routes to other nodes' pods are on the machine's own interface.
  range=$(sed -n 's/^FLANNEL_NETWORK=//p' /run/flannel/subnet.env) || true
  [[ -z $range ]] || ip route flush root "$range" proto boot || true
  range=$(sed -n 's/^FLANNEL_IPV6_NETWORK=//p' /run/flannel/subnet.env) || true
  [[ -z $range ]] || ip -6 route flush root "$range" proto boot || true
  empty_folder /run/flannel
  rm -f /etc/cni/net.d/10-flannel.conflist /opt/cni/bin/flannel
  # A pod network that the user installed is switched off, so that the next cluster here does not take it for its own.
  for file in $(pod_network_files); do [[ ! -e $file ]] || mv -f "$file" "$file.off"; done
  for link in cni0 flannel{,-v6}.1 flannel-wg{,-v6}; do ip link delete "$link" 2>/dev/null || true; done
}

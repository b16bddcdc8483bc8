# Taking over a node that kubeadm made without us. Its marker says `adopting` until `converge` has done so,
# and until then a wipe takes away only our own files.

# found NAME COMMAND... reports the command's output, for lib/steps/adoption.ts to compare with the program.
found() {
  "${@:2}" >"$WORK/found" || die "the cluster cannot be adopted, because its $1 cannot be read. The node and its cluster must be running."
  report found "$1 $(gzip -n <"$WORK/found" | base64 -w0)"
}

process_of() { systemctl show "$1" -p MainPID --value; }
kubelet_flags() { tr '\0' '\n' <"/proc/$(process_of kubelet)/cmdline"; }

own_node() {
  local user
  user=$(kube auth whoami -o 'jsonpath={.status.userInfo.username}') && kube get node "${user#system:node:}" -o json
}

report_found_node() {
  local settings=/etc/containerd/config.toml
  echo 'version = 3' >"$WORK/defaults.toml"
  [[ -f $settings ]] || settings=$WORK/defaults.toml
  found node own_node
  found kubeletFlags kubelet_flags
  found kubeadmFlags cat /var/lib/kubelet/kubeadm-flags.env
  found containerd containerd_settings "$settings"
  found containerdWanted containerd_settings "$STAGE/containerd/etc/containerd/config.toml"
  found containerdDefaults containerd_settings "$WORK/defaults.toml"
  found containerdWantedVersion folder_of containerd
}

report_found_control_plane() {
  local pod
  KUBE=(--kubeconfig /etc/kubernetes/admin.conf)
  found configuration kube get configmap kubeadm-config -n kube-system -o 'jsonpath={.data.ClusterConfiguration}'
  found kubeProxy kube get configmap kube-proxy -n kube-system --ignore-not-found -o 'jsonpath={.data.config\.conf}'
  found dns kube get deployment coredns -n kube-system --ignore-not-found -o name
  found defaults kubeadm config print init-defaults --component-configs KubeProxyConfiguration
  render_manifests
  for pod in "${STATIC_PODS[@]}"; do
    [[ -f $MANIFESTS/$pod.yaml ]] || die "the cluster cannot be adopted: the machine has no $pod.yaml. Only stacked etcd is supported."
    found "$pod" cat "$MANIFESTS/$pod.yaml"
    found "$pod-wanted" cat "$WORK/manifests/$pod.yaml"
  done
}

report_found() {
  say "reading the node's settings"
  [[ $ROLE == control-plane || ! -f $MANIFESTS/kube-apiserver.yaml ]] || die "this is a control-plane node. List it in the ControlPlane."
  report_found_node
  [[ $ROLE == worker ]] || report_found_control_plane
}

# The manifests that were found stand for ours, which differ in small ways, until either changes.
accept_manifests() {
  local pod
  render_manifests
  for pod in "${STATIC_PODS[@]}"; do
    cat "$WORK/manifests/$pod.yaml" "$MANIFESTS/$pod.yaml" | write_file "$STATE/accepted/$pod" 600
  done
}

# containerd and the kubelet restart as ours. Containers run on through that.
take_over() {
  say "taking the node over"
  update_quiet_groups
  update_group registry true
  update_group files true
  [[ $ROLE == worker ]] || accept_manifests
  update_containerd
  update_kubelet
  set_pending return
  become_member
}

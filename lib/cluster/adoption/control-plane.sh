# What an adoption does on a control-plane node alone. worker.sh has the same functions.

role_check_found() { :; }

role_report_found() {
  local pod
  use_admin_credentials
  found configuration kubeadm_settings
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

# The manifests that were found stand for ours, which differ in small ways, until either changes.
role_take_over() {
  local pod
  render_manifests
  for pod in "${STATIC_PODS[@]}"; do
    cat "$WORK/manifests/$pod.yaml" "$MANIFESTS/$pod.yaml" | write_file "$STATE/accepted/$pod" 600
  done
}

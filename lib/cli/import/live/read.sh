# `import --from` reads a kubeadm cluster that is not ours. These steps write only in $WORK, which is in memory and goes
# when they end. `found` and `kubelet_flags` are an adoption's, so both see the same.

step_read_cluster() {
  begin_unlogged read-cluster
  found addresses ip -o address show
  [[ -f /etc/kubernetes/admin.conf && -f $MANIFESTS/kube-apiserver.yaml ]] || return 0
  use_admin_credentials
  found nodes kube get nodes -o json
  found configuration kubeadm_settings
  found kubeProxy kube get configmap kube-proxy -n kube-system --ignore-not-found -o 'jsonpath={.data.config\.conf}'
  found dns kube get deployment coredns -n kube-system --ignore-not-found -o name
  found daemonSets kube get daemonsets --all-namespaces -o name
  found defaults kubeadm config print init-defaults --component-configs KubeProxyConfiguration,KubeletConfiguration
}

found_if_there() { [[ ! -f $2 ]] || found "$1" cat "$2"; }

# Only the names, since a proxy's URL may hold a password.
containerd_variables() { tr '\0' '\n' <"/proc/$(process_of containerd)/environ" | sed -nE 's/^([A-Za-z_]+)=.*/\1/p'; }

registry_hosts() { printf '%s\n' /etc/containerd/certs.d/*/hosts.toml; }

# The program that runs is asked, since another one on the PATH may have other defaults.
dumped_settings() { "/proc/$(process_of containerd)/exe" --config "$1" config dump; }

read_containerd() {
  local settings=/etc/containerd/config.toml
  echo "version = $CONTAINERD_FORMAT" >"$WORK/defaults.toml"
  [[ -f $settings ]] || settings=$WORK/defaults.toml
  found containerd dumped_settings "$settings"
  found containerdDefaults dumped_settings "$WORK/defaults.toml"
  found containerdVariables containerd_variables
  found registryHosts registry_hosts
}

# plain_manifest POD prints what kubeadm would write for it, had nobody given a flag or a mount.
plain_manifest() {
  local phase=(control-plane "${1#kube-}")
  [[ $1 != etcd ]] || phase=(etcd local)
  mkdir -p "$WORK/plain"
  KUBEADM_INIT_DRYRUN_DIR=$WORK/plain limited 60 kubeadm init phase "${phase[@]}" --dry-run --config "$WORK/plain.yaml" >/dev/null &&
    find "$WORK/plain" -name "$1.yaml" -exec cat {} +
}

read_static_pods() {
  local pod
  echo "$PLAIN_CONFIGURATION" >"$WORK/plain.yaml"
  for pod in "${STATIC_PODS[@]}"; do
    [[ -f $MANIFESTS/$pod.yaml ]] || continue
    found "$pod" cat "$MANIFESTS/$pod.yaml"
    found "$pod-plain" plain_manifest "$pod"
  done
}

step_read_machine() {
  begin_unlogged read-machine
  found addresses ip -o address show
  found kubeletFlags kubelet_flags
  found_if_there kubeadmFlags /var/lib/kubelet/kubeadm-flags.env
  found_if_there kubeletConfig /var/lib/kubelet/config.yaml
  found_if_there marker "$STATE/marker"
  [[ -z $CONTAINERD_FORMAT ]] || read_containerd
  [[ -z $PLAIN_CONFIGURATION ]] || read_static_pods
}

# `admit` needs an API that takes writes, and `converge` comes after it. So where this node's API server is down or its etcd
# is full, `prepare` applies the settings that may be the cure. That is how undoing an edit gets a broken cluster back.

# The settings that `admit` would refuse to change, from the kubeadm configuration under ROOT.
fixed_settings() {
  grep -E '^ *(clusterName|controlPlaneEndpoint|podSubnet|serviceSubnet|dnsDomain):|name: encryption-provider-config$' "$1$CONFIG/kubeadm.yaml"
}

edit_needs_admission() { [[ $(fixed_settings "") != "$(fixed_settings "$STAGE/kubeadm")" ]] || begins_upgrade; }

has_settings_to_apply() {
  local group
  for group in containerd kubelet files kubeadm; do
    if differs "$group"; then return 0; fi
  done
  [[ -n $(pending_static_pods) ]]
}

mend_services() {
  if differs containerd && ! within 10 containerd_starts_sandbox; then update_containerd; fi
  mend_kubelet
}

etcd_works() { ! etcd_is_full && etcd_answers; }

# An etcd that works is left to `converge`, which restarts one member at a time.
mend_static_pods() {
  local pod
  render_manifests
  if edit_needs_admission; then return; fi
  require_stored_data_readable
  find_restarts
  # No other pod can be proved while etcd takes no writes.
  if etcd_is_full && ! has etcd "${RESTARTS[@]}"; then return; fi
  for pod in "${RESTARTS[@]}"; do
    if [[ $pod == etcd ]] && etcd_works; then continue; fi
    set_pending "$pod"
  done
  [[ -n $(pending_static_pods) ]] || return 0
  if differs files; then apply_group files; fi
  restart_static_pods "$WORK/manifests"
  note_manifests
  commit_group files
}

api_is_up() { static_pod_is_healthy kube-apiserver; }

# No setting of this node's gives etcd a quorum back.
etcd_only_lacks_quorum() { etcd_answers && ! etcd_is_healthy "$NODE_IP"; }

give_first_aid() {
  use_admin_credentials
  clear_space_alarm
  has_settings_to_apply || return 0
  if etcd_is_full; then
    say "etcd is full, so the new settings are applied at once"
    mend_static_pods
    return
  fi
  if api_is_up 2>/dev/null; then return; fi
  if wait_for 45 "the API server here, which is down" api_is_up; then return; fi
  say "the API server here stays down, so the new settings are applied at once"
  mend_services
  if within 30 api_is_up || etcd_only_lacks_quorum; then return; fi
  mend_static_pods
}

# What `converge` does on a control-plane node alone. worker.sh has the same role_ functions.
# The restarts are ours and not kubeadm's, so that the API server has left before its etcd stops, and so that an upgrade
# and an edit share one restart.

# With fewer than three listed, a restart is an outage whatever we do, and the user has chosen that.
outage_is_unavoidable() { ((OTHER_VOTERS == 0 || LISTED < 3)); }
others_keep_quorum() { is_majority "${#HEALTHY_OTHERS[@]}" $((OTHER_VOTERS + 1)); }

way_to_spare_vote() {
  if kubelet_upgrade_is_due && [[ $(cluster_version) == "$KUBELET_VERSION" ]]; then
    echo "The upgrade is past the point where it can be undone, so bring the missing member back. If that is lost, take it out of nodes, let the upgrade finish, and then add another. With two members the API is down during each restart."
  else
    echo "Nothing was restarted. Undo the change, replace the missing member in a run of its own, then make the change again."
  fi
}

require_spare_vote() {
  etcd_is_healthy "$NODE_IP" || return 0
  await_quorum
  count_other_voters "$NODE_IP"
  outage_is_unavoidable || others_keep_quorum ||
    die "this change restarts etcd here, and etcd would lose its quorum: of $((OTHER_VOTERS + 1)) members, only ${#HEALTHY_OTHERS[@]} besides this one ${DOWN_OTHERS:+(not ${DOWN_OTHERS[*]}) }would run. $(way_to_spare_vote)"
}

# A member that etcd has dropped is joined afresh, later in the run.
role_leaves_it_to_join() { was_evicted; }

# Members move to a new endpoint in `join`, once all have the certificate for it.
role_reach_api() { reach_api_during_move; }

etcd_will_restart() { has etcd "${RESTARTS[@]}" || maintenance_is_due || kubelet_may_replace_static_pods; }

# Decides what to restart, and refuses before anything is touched.
role_plan() {
  revive_static_pods
  revive_new_kubelet
  say "comparing the control plane with its settings"
  render_manifests
  require_stored_data_readable
  find_restarts
  if etcd_will_restart; then require_spare_vote; fi
  if begins_upgrade; then begin_upgrade; fi
}

# The pods of a cluster's only node have nowhere to go.
role_drain() {
  local nodes
  nodes=$(kube get nodes -o name)
  [[ $nodes == *$'\n'* ]] || return 0
  set_pending drain
  drain "$NODE_NAME"
}

# Static pods need a kubelet, and the one that is there may be what has to be mended.
mend_kubelet() {
  revive_new_kubelet
  kubelet_is_up || kubelet_upgrade_is_due || update_kubelet
}

# Nodes that join later read the settings from the cluster.
upload_configuration() {
  finish_upgrade
  within 60 run_kubeadm init phase upload-config kubeadm --config "$CONFIG/kubeadm.yaml"
}

role_update() {
  local pod
  mend_kubelet
  # The drain may have taken minutes.
  if has etcd "${RESTARTS[@]}"; then require_spare_vote; fi
  for pod in "${RESTARTS[@]}"; do set_pending "$pod"; done
  if differs files; then apply_group files; fi
  require_encryption_file
  renew_certificates_if_due
  update_certificate_names
  restart_static_pods "$WORK/manifests"
  note_manifests
  commit_group files
  update_group kubeadm upload_configuration
  clear_pending names
  publish_endpoint
  link_root_kubeconfig
  update_etcd_user
  finish_upgrade
}

# Stopping the pods first takes longer, so it is done only where clients have other members to go to.
role_replace_kubelet() {
  local OTHER_VOTERS=0
  if kubelet_may_replace_static_pods; then require_spare_vote; fi
  if outage_is_unavoidable || ! kubelet_is_up; then replace_kubelet; else replace_kubelet_between_static_pods; fi
}

role_await_health() { await 300 "this node's control plane to be healthy" "See: crictl ps -a" control_plane_is_healthy; }

# A machine's way into the cluster, as `init`, `join`, an adoption and a restore share it.

# install_node STATE puts everything in place that kubeadm expects to find. kubeadm starts the kubelet itself.
install_node() {
  # Clearing away an earlier attempt has deleted whatever the user's commands wrote in Kubernetes' folders.
  is_state blank || set_pending commands
  mark name "$NODE_NAME" role "$ROLE" ip "$NODE_IP" state "$1"
  update_quiet_groups
  update_group files true
  update_group commands run_pre_kubeadm_commands
  update_group kubeadm true
  update_containerd
  update_group kubelet systemctl daemon-reload
  # Without it, a worker's kubelet logs an error every second.
  mkdir -p "$MANIFESTS"
  systemctl enable -q kubelet
}

# A new member has no maintenance to catch up on.
become_member() {
  role_note_installed
  keep_cluster_id
  start_timers
  note_stage_applied
  echo "$MAINTENANCE_REVISION" | write_file "$STATE/maintained" 600
  sync
  mark state member
  rm -f "$STATE"/{token,discovery.conf}
}

# For a node that was installed whole from this stage, which leaves `converge` nothing to compare.
become_fresh_member() {
  echo "$STAMP" | write_file "$STATE/installed" 600
  become_member
}

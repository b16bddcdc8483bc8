# Joins a control-plane node with the cluster's PKI. API_SERVERS are the addresses of all listed control-plane nodes.

write_pki() {
  write_pki_files "$PKI"
  run_kubeadm init phase certs etcd-healthcheck-client --config "$CONFIG/kubeadm.yaml"
}

# The member goes first, on the word of its peers: with two voters, erasing one would stop the other.
undo_join() {
  ask_peers || die "this machine began to join a cluster, and no other member is listed."
  write_pki
  remove_member "$NODE_IP"
  mark state joining
  reset_kubernetes
}

write_admin_kubeconfig() {
  run_kubeadm init phase kubeconfig admin --config "$CONFIG/kubeadm.yaml"
  complete_certificates /etc/kubernetes
}

# A Node left by an earlier attempt would make kubeadm refuse the name.
delete_own_node() { kube delete node "$NODE_NAME" --ignore-not-found; }

sign_discovery() {
  local user
  user=$(run_kubeadm kubeconfig user --config "$CONFIG/kubeadm.yaml" --client-name "system:bootstrap:$NODE_NAME" \
    --org system:bootstrappers:kubeadm:default-node-token --validity-period 2h | sed -nE 's/^ *(client-[a-z]+-data: .*)/\1,/p' | tr '\n' ' ')
  write_discovery "{$user}"
}

# The kubelet would ask this node's own API server for its certificate, and back off while that is starting.
sign_kubelet() {
  local user
  user=$(run_kubeadm kubeconfig user --config "$CONFIG/kubeadm.yaml" --client-name "system:node:$NODE_NAME" --org system:nodes --validity-period 8760h)
  client_key_pair "$user" | use_kubelet_certificate
}

# Only a definite answer counts: the ledger is there, and a later run has taken this machine out of it.
was_unlisted() {
  local OWNER=${MARKER[owner]} answer
  answer=$(kube_once --request-timeout="$(scaled 3)s" get configmap -n kube-system "$(ledger_name)" -o 'jsonpath={.data}' 2>/dev/null) &&
    [[ $answer != *"\"$NONCE|"* ]]
}

# kubeadm goes on asking for a vote in etcd for minutes, so it is ended as soon as its run is over.
# It does not run under `timeout`, since that of Rust's coreutils would not pass the signal on.
join_while_wanted() {
  local job end=$((SECONDS + $(scaled 1200)))
  say "running kubeadm join, which waits for etcd and the control plane here"
  # shellcheck disable=SC2046
  kubeadm join --config "$CONFIG/join.yaml" $(folders_waiver) &
  job=$!
  while kill -0 "$job" 2>/dev/null; do
    if ((SECONDS >= end)) || run_is_over; then kill "$job" || true; fi
    timeout 2 tail --sleep-interval=0.1 --pid="$job" -f /dev/null || true
  done
  wait "$job" && within 180 control_plane_is_healthy && ! was_unlisted
}

step_join() {
  begin_on_node join
  if is_state member && ! was_evicted; then
    set_api_servers "${API_SERVERS[@]}"
    follow_endpoint
    update_virtual_ip
    return
  fi
  if is_state initializing; then die "this machine began to make a cluster of its own. Wipe it with: $RESET_COMMAND"; fi
  if ! is_state blank; then
    say "clearing away an earlier join"
    undo_join
  fi
  say "joining the control plane"
  install_node joining
  write_pki
  record_cluster_id "$CLUSTER_ID"
  ready_keys_for_kubeadm
  start_endpoint "${API_SERVERS[@]}"
  await_api
  write_admin_kubeconfig
  RUN_END_SIGNS+=(was_unlisted)
  safe_point
  delete_own_node
  issue_certificate_with_former_names
  sign_discovery
  sign_kubelet
  join_while_wanted || fail_join
  become_member
  update_virtual_ip
}

fail_join() {
  local evidence outcome="The attempt was undone, and the other members are as they were."
  show_journal kubelet
  static_pod_is_healthy etcd &>/dev/null || show_static_pod_log etcd
  evidence=$(tail -n 25 "$LOG")
  # A job of its own keeps `set -e`, which a condition would switch off.
  (undo_join) &
  wait $! || outcome="The attempt could not be undone yet, so its etcd data was kept."
  skip_log_so_far
  echo "$evidence"
  safe_point
  die "the control-plane join failed. $outcome Check that the control-plane machines reach each other on ports 2379, 2380 and 6443, and run pulumi up again."
}

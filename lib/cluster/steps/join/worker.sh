# Joins a worker with the token that `prepare` left on it.

# It was cut off after kubeadm's work, perhaps by a power cut from which the kubelet is still starting.
earlier_join_got_through() {
  is_state joining && [[ -f /etc/kubernetes/kubelet.conf ]] && within 20 kubelet_is_up && within 10 kube_once get node "$NODE_NAME"
}

step_join() {
  begin_on_node join
  if earlier_join_got_through; then
    record_cluster_id "$CLUSTER_ID"
    catch_up_with_move
    become_member
  fi
  if is_state member adopting && ! was_evicted; then
    set_api_servers "${API_SERVERS[@]}"
    return
  fi
  [[ -f $STATE/token ]] || die "the node is no longer in the cluster. Set the component's reconcile to any new text and run pulumi up to join it again."
  if ! is_state blank; then
    say "clearing away an earlier join"
    mark state joining
    reset_kubernetes
  fi
  say "joining the cluster"
  install_node joining
  printf %s "$CA_CERTIFICATE" | write_file "$PKI/ca.crt" 644
  record_cluster_id "$CLUSTER_ID"
  start_endpoint "${API_SERVERS[@]}"
  await_api
  write_discovery "{token: \"$(<"$STATE/token")\"}"
  safe_point
  # kubeadm refuses to find this file, and writes it again.
  rm "$PKI/ca.crt"
  say "running kubeadm join, which waits for the kubelet to register"
  # shellcheck disable=SC2046
  run_kubeadm join --config "$CONFIG/join.yaml" $(folders_waiver) || {
    show_journal kubelet
    die "kubeadm join failed. Remove the cause and run pulumi up again: it starts this node afresh."
  }
  # kubeadm may have written the CAs that the cluster publishes, which during a rotation are not those that it was given.
  record_cluster_id "$CLUSTER_ID"
  become_fresh_member
}

# Makes the cluster, unless this machine already holds it.

write_encryption_key() {
  [[ $ENCRYPT_SECRETS == yes ]] || return 0
  write_encryption_file "{secretbox: {keys: [{name: key1, secret: \"$(head -c 32 /dev/urandom | base64)\"}]}}, {identity: {}}"
}

# A user may give two clusters one CA, so that cannot be their identity.
make_first_keys() {
  write_encryption_key
  [[ -z $KEY_RECORD ]] || echo "$KEY_RECORD" | write_file "$PKI/pulumi-kubeadm-keys.json" 600
  if [[ -n $OWN_CA_KEY ]]; then
    place_own_ca "$PKI"
    record_cluster_id "$(random_hex 16)"
  else
    run_kubeadm init phase certs ca --config "$CONFIG/kubeadm.yaml"
    record_cluster_id_from_ca
  fi
  ready_keys_for_kubeadm
}

# kubeadm itself may get by without it. A load balancer takes some health checks to find its first server.
require_endpoint() {
  if api_answers 2>/dev/null; then return; fi
  wait_for 120 "$API_ENDPOINT to lead here" api_answers ||
    die "the API server runs, but $API_ENDPOINT does not lead to it. controlPlaneEndpoint must forward to port 6443 of this machine before the cluster is made, so a load balancer cannot depend on this component's outputs."
}

explain_failed_init() {
  local pod
  for pod in "${STATIC_PODS[@]}"; do
    if ! static_pod_is_healthy "$pod" &>/dev/null; then
      show_journal kubelet
      show_static_pod_log "$pod"
      die "kubeadm init failed, and $pod is not healthy. Remove the cause and run pulumi up again: it starts afresh."
    fi
  done
  require_endpoint
  die "kubeadm init failed. Remove the cause and run pulumi up again: it starts afresh."
}

kubeadm_init() {
  say "running kubeadm init, which waits for etcd and the control plane here"
  # shellcheck disable=SC2046
  run_kubeadm init --config "$CONFIG/kubeadm.yaml" --skip-phases=addon,show-join-command --skip-token-print $(folders_waiver)
}

make_cluster() {
  ((${#OFFLINE[@]} == 0)) || die "no listed machine holds the cluster, but ${OFFLINE[*]} is offline and might. A new cluster is not made on a guess: bring it back or take it out of nodes."
  if is_state joining; then
    die "this machine began to join a cluster that no listed machine holds. List that cluster's members, or wipe this one with: $RESET_COMMAND"
  fi
  require_lasting_own_ca
  # Nothing joins before `init` has succeeded, so an unfinished one holds nobody's data.
  if is_state initializing; then
    say "clearing away an unfinished kubeadm init"
    reset_kubernetes
  fi
  say "making the cluster with kubeadm init"
  install_node initializing
  make_first_keys
  start_endpoint "$NODE_IP"
  kubeadm_init || explain_failed_init
  require_endpoint
  become_fresh_member
}

step_init() {
  begin_on_node init
  is_state member adopting || make_cluster
  report cluster "$(cluster_id)"
  report nonce "$NONCE"
  report caCertificate "$(base64 -w0 "$PKI/ca.crt")"
}

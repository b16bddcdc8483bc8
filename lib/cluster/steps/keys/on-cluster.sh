# What `keys` has one member do to the cluster.

KEYS_NOTE=pulumi-kubeadm/keys

step_do_key_chores() {
  begin_on_cluster keys
  [[ -z $AFTER_NEW_CA ]] || publish_authorities
  [[ -z $SECRET_PREFIX ]] || encrypt_secrets_again
  [[ $RENEWS_TOKENS == no ]] || renew_token_secrets
  report now "$(date -u +%FT%TZ)"
}

# The kubelets of NODES have followed. Once they serve again, their Nodes say so, which is what a distrust looks for.
step_confirm_followers() {
  begin_on_cluster keys
  WAITING=("${NODES[@]}")
  [[ $SIGN_KUBELET_CERTIFICATES == no ]] ||
    await 180 "${NODES[*]} to serve with a signed certificate" "Check that the control plane reaches port 10250 there, and see kubectl get csr." kubelets_serve
  kube annotate node "${NODES[@]}" --overwrite "$KEYS_NOTE=$KEYS"
}

report_nodes_and_their_keys() {
  local rows name created mark
  read_ledgers
  rows=$(kube get nodes -o "jsonpath={range .items[*]}{.metadata.name} {.metadata.creationTimestamp} {.metadata.annotations.$KEYS_NOTE}{\"\\n\"}{end}")
  while read -r name created mark; do
    report_row node "name=$name" "created=$created" "mark=${mark:-none}" "owner=${OTHER_OWNER[$name]:-${OWNED[$name]:+$OWNER}}"
  done <<<"$rows"
}

# Our own add-ons read their tokens again, and are restarted for a CA.
report_older_pods() {
  local pod app token started row='{.metadata.namespace}/{.metadata.name}|{.metadata.labels.k8s-app}'
  row+='|{.spec.volumes[*].projected.sources[*].serviceAccountToken.path}|{.status.containerStatuses[*].state.running.startedAt}'
  kube get pods -A --field-selector status.phase=Running -o "jsonpath={range .items[*]}$row{\"\\n\"}{end}" >"$WORK/pods"
  while IFS='|' read -r pod app token started; do
    if [[ $pod == kube-system/* && $app == @(kube-dns|kube-proxy|pulumi-kubeadm-*) ]]; then continue; fi
    if [[ -n $token ]] && any_is_before "$SINCE" "$started"; then report pod "$pod"; fi
  done <"$WORK/pods"
}

# any_is_before TIME TIMES
any_is_before() {
  local time
  for time in $2; do
    if [[ $time < $1 ]]; then return 0; fi
  done
  return 1
}

step_list_dependents() {
  begin_on_cluster keys
  report_nodes_and_their_keys
  report_older_pods
  token_secrets | report_lines tokenSecret
}

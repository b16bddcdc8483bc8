# Refuses what the live cluster cannot do, then makes room for the listed machines and records them.

check_identities() {
  local name twin
  for name in "${NODES[@]}"; do
    # The facts of the machine that ran `init` are from before that.
    [[ ${NONCE_OF[$name]} != "${MARKER[nonce]}" ]] || CLUSTER_OF["$name"]=$CLUSTER_ID
    twin=${OTHER_NONCE[${NONCE_OF[$name]}]:-}
    if [[ -n ${CLUSTER_OF[$name]} && ${CLUSTER_OF[$name]} != "$CLUSTER_ID" ]]; then
      problem "the machine is a member of another cluster. If that one is finished with, wipe the machine with npx pulumi-kubeadm reset, and give it a new id." "$name"
    elif [[ -n ${OTHER_OWNER[$name]:-} ]]; then
      problem "\"${OTHER_OWNER[$name]}\" already has a node of this name. Choose another, or remove that one first, in a run of its own." "$name"
    elif [[ -n $twin ]]; then
      problem "the machine is already \"$twin\" of \"${OTHER_OWNER[$twin]}\". Remove it there first, in a run of its own." "$name"
    elif has_node "$name" && [[ -z ${OWNED[$name]:-} && -z ${CLUSTER_OF[$name]} ]]; then
      problem "the cluster has a Node of this name, at ${NODE[$name/address]}, that is not ours. Choose another name, or delete that Node yourself." "$name"
    fi
  done
  for name in "${!OWNED[@]}"; do
    if is_replaced "$name" || ! is_listed "$name"; then check_removable "$name"; fi
  done
  for name in "${OFFLINE[@]}"; do
    if [[ -n ${OWNED[$name]:-} ]] && address_is_taken "$name"; then
      problem "it is offline, and ${NAME_AT[${ENTRY[$name/address]}]} has its address. Unlist it." "$name"
    fi
  done
}

# Sorts the members that have to make way now into DEAD and REPLACED.
plan_workers() {
  local name budget=$((MAX_UNAVAILABLE - ${#OFFLINE[@]})) disturbed=()
  for name in "${!OWNED[@]}"; do
    if is_listed "$name" && ! is_replaced "$name"; then
      ! has_node "$name" || has "$name" "${OFFLINE[@]}" || [[ ${DRAIN_DUE[$name]} == no || ${ENTRY[$name/stamp]} == "${STAMP_OF[$name]}" ]] || disturbed+=("$name")
    elif is_dead "$name"; then
      DEAD+=("$name")
    elif is_listed "$name"; then
      REPLACED+=("$name")
    else
      disturbed+=("$name")
    fi
  done
  ((${#REPLACED[@]} == 0 || ${#REPLACED[@]} <= budget)) ||
    problem "${REPLACED[*]} would be replaced while running, and maxUnavailable, less the offline nodes, allows $((budget > 0 ? budget : 0)) at a time. Give the new machines new names: then they join before the old ones are drained." "$COMPONENT"
  ((${#disturbed[@]} == 0 || budget > 0)) ||
    problem "${disturbed[*]} would have to be drained, but the offline ${OFFLINE[*]} uses up maxUnavailable. Raise it, or unlist what is offline." "$COMPONENT"
}

record_machines() {
  local name
  for name in "${NODES[@]}"; do
    OWNED["$name"]=yes
    ENTRY["$name/nonce"]=${NONCE_OF[$name]} ENTRY["$name/address"]=${ADDRESS_OF[$name]} ENTRY["$name/provider"]=${PROVIDER_OF[$name]}
    # A node registers with its taints, so they are ours from before the join.
    ENTRY["$name/taints"]="${ENTRY[$name/taints]:-} ${TAINTS_OF[$name]}"
    # A leading + says that the token has yet to be spent.
    if token_is_fresh "$name"; then ENTRY["$name/token"]=+${TOKEN_OF[$name]%.*}; fi
  done
  LEDGER["claims"]=$({ other_claims && echo "$CLAIM${DELETED_WITH:+@$DELETED_WITH}"; } | xargs)
  save_ledger
}

# Cached facts repeat a token long after it was used.
token_is_fresh() { [[ -n ${TOKEN_OF[$1]} && ${TOKEN_OF[$1]%.*} != "${ENTRY[$1/token]:-}" ]]; }

token_secret() {
  printf '{"apiVersion":"v1","kind":"Secret","type":"bootstrap.kubernetes.io/token","metadata":{"namespace":"kube-system","name":"bootstrap-token-%s",' "${1%.*}"
  printf '"labels":{"pulumi-kubeadm/token":"%s"}},"stringData":{"token-id":"%s","token-secret":"%s","usage-bootstrap-authentication":"true",' "$2" "${1%.*}" "${1#*.}"
  printf '"auth-extra-groups":"system:bootstrappers:kubeadm:default-node-token"}}\n'
}

register_tokens() {
  local name ledger
  ledger=$(ledger_name)
  for name in "${NODES[@]}"; do
    if token_is_fresh "$name"; then token_secret "${TOKEN_OF[$name]}" "$ledger"; fi
  done >"$WORK/tokens.json"
  [[ ! -s $WORK/tokens.json ]] || apply_objects "$WORK/tokens.json"
}

step_admit() {
  begin_on_cluster admit
  lock admit
  say "checking $COMPONENT against the cluster"
  read_ledgers
  read_nodes
  DEAD=() REPLACED=()
  check_identities
  check_provider_ids
  if [[ $ROLE == worker ]]; then plan_workers; else plan_control_plane_changes; fi
  stop_on_problems
  remove_dead "${DEAD[@]}"
  remove_live "${REPLACED[@]}"
  record_machines
  register_tokens
  report stamp "$(random_hex 8)"
  report_nonces
  [[ $ROLE == worker ]] || report_pki
}

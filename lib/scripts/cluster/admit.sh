# Refuses what the live cluster cannot do, then makes room for the listed machines and records them.

# facts_predate NAME NODE: the Node joined after the machine under that name was last looked at.
facts_predate() { has_node "$2" && [[ -n ${PREPARED_AT[$1]} && ${PREPARED_AT[$1]} < ${NODE[$2/created]} ]]; }

# A listed machine that the ledger does not know pushes out the one with its name or address. That takes facts newer than that Node.
check_facts_are_current() {
  local name listed
  for name in "${!OWNED[@]}"; do
    for listed in "$name" "${NAME_AT[${ENTRY[$name/address]}]:-$name}"; do
      [[ -n ${NONCE_OF[$listed]:-} && ${NONCE_OF[$listed]} != "${ENTRY[$name/nonce]}" ]] && facts_predate "$listed" "$name" || continue
      problem "what the stack's state says of this machine is from ${PREPARED_AT[$listed]}, and the Node $name joined after that. The state may be an older copy. Nothing was removed. Give the component a new reconcile and run pulumi up." "$listed"
      break
    done
  done
}

is_member_at_recorded_address() { [[ ${CLUSTER_OF[$1]} == "$CLUSTER_ID" && ${ADDRESS_OF[$1]} == "${ENTRY[$1/address]}" ]]; }

# A ledger from a backup may know an earlier machine under this name. One that is a member there now is the Node.
recognize_members() {
  local name
  for name in "${NODES[@]}"; do
    # The facts of the machine that ran `init` are from before that.
    [[ ${NONCE_OF[$name]} != "${MARKER[nonce]}" ]] || CLUSTER_OF["$name"]=$CLUSTER_ID
    if is_replaced "$name" && is_member_at_recorded_address "$name"; then ENTRY["$name/nonce"]=${NONCE_OF[$name]}; fi
  done
}

check_identities() {
  local name twin
  for name in "${NODES[@]}"; do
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

has_changes_to_apply() { [[ -n ${STAMP_OF[$1]:-} && ${ENTRY[$1/stamp]:-} != "${STAMP_OF[$1]}" ]]; }
will_drain_itself() { has_node "$1" && has_changes_to_apply "$1" && [[ ${DRAIN_DUE[$1]} == yes ]]; }

# Its `converge` comes first, and may well bring it back.
may_be_mended() {
  if is_cordoned "$1"; then is_cordoned_by_us "$1" && ! has "$1" "${OFFLINE[@]}"; else has_changes_to_apply "$1"; fi
}

# Sets ROOM, without the nodes that this run removes or may mend, and is true if there is any.
has_room() {
  local name spared=()
  read_nodes || return
  for name in "${!OWNED[@]}"; do
    if ! is_listed "$name" || may_be_mended "$name"; then spared+=("$name"); fi
  done
  count_unavailable "${spared[@]}"
  ((ROOM > 0))
}

some_are_only_down() {
  local name
  for name in "${UNAVAILABLE[@]}"; do
    if is_unavailable "$name" && [[ $WHY_UNAVAILABLE == down ]]; then return 0; fi
  done
  return 1
}

# check_room NAME... of the nodes in service that this run would drain. Each step counts again when its time comes.
check_room() {
  (($# + ${#REPLACED[@]})) || return 0
  if ! has_room && some_are_only_down; then
    wait_for 60 "room within maxUnavailable, which $(describe_unavailable) uses up" has_room || true
  fi
  ((${#REPLACED[@]} == 0 || ${#REPLACED[@]} <= ROOM)) ||
    problem "${REPLACED[*]} would be replaced while running, and maxUnavailable, less the nodes that are offline, down or cordoned, allows $((ROOM > 0 ? ROOM : 0)) at a time. Give the new machines new names: then they join before the old ones are drained." "$COMPONENT"
  (($# == 0 || ROOM > 0)) || problem "$(no_room_message "$*")" "$COMPONENT"
}

# Sorts the members that have to make way now into DEAD and REPLACED.
plan_workers() {
  local name drained=() disturbed=()
  for name in "${!OWNED[@]}"; do
    if is_listed "$name" && ! is_replaced "$name"; then
      if will_drain_itself "$name"; then
        drained+=("$name")
        LEDGER["max-unavailable"]=$MAX_UNAVAILABLE LEDGER["offline"]=${OFFLINE[*]}
      fi
    elif is_dead "$name"; then
      DEAD+=("$name")
    elif is_listed "$name"; then
      REPLACED+=("$name")
    else
      drained+=("$name")
    fi
  done
  for name in "${drained[@]}"; do
    if [[ -n ${ENTRY[$name/stamp]} ]] && ! is_unavailable "$name"; then disturbed+=("$name"); fi
  done
  check_room "${disturbed[@]}"
}

# A removal that was cut off and then undone leaves its cordon behind.
lift_removal_cordons() {
  local name
  for name in "${NODES[@]}" "${OFFLINE[@]}"; do
    if [[ ${NODE[$name/cordon-note]:-} == removal ]] && ! is_replaced "$name"; then uncordon "$name"; fi
  done
}

record_claim() {
  local entry claims
  claims="$(other_claims) $CLAIM${DELETED_WITH:+@$DELETED_WITH}"
  for entry in ${LEDGER[claims]:-}; do [[ $entry != "$CLAIM"/* ]] || claims+=" $entry"; done
  LEDGER["claims"]=${claims# }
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
  record_claim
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

check_and_plan() {
  say "checking $COMPONENT against the cluster"
  open_ledger
  read_nodes
  DEAD=() REPLACED=()
  check_facts_are_current
  stop_on_problems
  recognize_members
  check_identities
  check_provider_ids
  check_mtus
  check_tokens_work
  if [[ $ROLE == worker ]]; then plan_workers; else plan_control_plane_changes; fi
  stop_on_problems
}

admit_machines() {
  lift_fences "${NODES[@]}" "${OFFLINE[@]}"
  record_machines
  register_tokens
  [[ -z ${LEDGER[max-unavailable]:-} ]] || let_workers_count
}

# Running members that have to make way are left to `step_replace`, since Ctrl-C does not reach this step.
step_admit() {
  local name
  begin_on_cluster admit
  lock admit
  check_and_plan
  lift_removal_cordons
  remove_dead "${DEAD[@]}"
  ((${#REPLACED[@]})) || admit_machines
  for name in "${REPLACED[@]}"; do report replaced "$name"; done
  for name in "${NODES[@]}"; do ! is_unavailable "$name" || report unavailable "$name"; done
  report stamp "$(random_hex 8)"
  report_nonces
  [[ $ROLE == worker ]] || report_pki
}

step_replace() {
  begin_on_cluster replace
  lock admit
  check_and_plan
  remove_dead "${DEAD[@]}"
  remove_live "${REPLACED[@]}"
  admit_machines
  report_nonces
}

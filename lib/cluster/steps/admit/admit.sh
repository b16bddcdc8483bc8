# Refuses what the live cluster cannot do, then makes room for the listed machines and records them.

# facts_predate NAME NODE: the Node joined after the machine under that name was last looked at.
facts_predate() { has_node "$2" && [[ -n ${PREPARED_AT[$1]} && ${PREPARED_AT[$1]} < ${NODE[$2/created]} ]]; }

# A listed machine that the ledger does not know pushes out the one with its name or address. That takes facts newer than that Node.
check_facts_are_current() {
  local name listed
  for name in "${!OWNED[@]}"; do
    for listed in "$name" "${NAME_AT[${ENTRY[$name/address]}]:-$name}"; do
      is_other_machine "$listed" "$name" && facts_predate "$listed" "$name" || continue
      problem "what the stack's state says of this machine is from ${PREPARED_AT[$listed]}, and the Node $name joined after that. The state may be an older copy. Nothing was removed. Set the component's reconcile to any new text and run pulumi up." "$listed"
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

# The listed machine is in no cluster, and its name is not in the ledger.
is_stranger() { ! is_in_ledger "$1" && [[ -z ${CLUSTER_OF[$1]} ]]; }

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
    elif has_node "$name" && is_stranger "$name"; then
      problem "the cluster has a Node of this name, at ${NODE[$name/address]}, that is not ours. Choose another name, or delete that Node yourself." "$name"
    fi
  done
  for name in "${!OWNED[@]}"; do
    if is_leaving "$name"; then check_removable "$name"; fi
  done
  for name in "${OFFLINE[@]}"; do
    if is_in_ledger "$name" && address_is_taken "$name"; then
      problem "it is offline, and ${NAME_AT[${ENTRY[$name/address]}]} has its address. Take it out of nodes." "$name"
    fi
  done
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
    IPV6_IN_LEDGERS["$name"]=${IPV6_OF[$name]}
    # A node registers with its taints, so they are ours from before the join.
    ENTRY["$name/taints"]="${ENTRY[$name/taints]:-} ${TAINTS_OF[$name]}"
    role_record_machine "$name"
  done
  LEDGER["virtual-ip"]=$VIRTUAL_IP
  record_claim
  save_ledger
}

check_and_plan() {
  say "checking $COMPONENT against the cluster"
  open_ledger
  read_nodes
  read_move
  DEAD=() REPLACED=()
  check_facts_are_current
  stop_on_problems
  recognize_members
  check_identities
  check_provider_ids
  check_mtus
  check_virtual_ip_is_free
  role_plan_changes
  check_nodes_during_move
  stop_on_problems
}

admit_machines() {
  lift_fences "${NODES[@]}" "${OFFLINE[@]}"
  record_machines
  role_open_the_way
}

# Running members that have to make way are left to `step_replace`, since Ctrl-C does not reach this step.
step_admit() {
  local name
  begin_on_cluster admit
  lock admit
  check_and_plan
  lift_removal_cordons
  role_remove_dead "${DEAD[@]}"
  ((${#REPLACED[@]})) || admit_machines
  for name in "${REPLACED[@]}"; do report replaced "$name"; done
  for name in "${NODES[@]}"; do
    if is_unavailable "$name"; then report unavailable "$name"; fi
  done
  report stamp "$(random_hex 8)"
  report_nonces
  role_report_admission
}

step_replace() {
  begin_on_cluster replace
  lock admit
  check_and_plan
  role_remove_dead "${DEAD[@]}"
  remove_live "${REPLACED[@]}"
  admit_machines
  report_nonces
}

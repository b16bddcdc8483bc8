# Brings the listed Nodes to what the program describes, and waits until they are ready for work.

all_registered() {
  local name
  read_nodes || return
  for name in "${NODES[@]}"; do has_node "$name" || return; done
}

require_nodes() {
  local name
  within 20 all_registered && return
  for name in "${NODES[@]}"; do
    has_node "$name" || problem "the node is listed but not in the cluster. Set the component's reconcile to any new text and run pulumi up to join it again." "$name"
  done
  stop_on_problems
}

note_tokens_spent() {
  local name
  for name in "${NODES[@]}"; do ENTRY["$name/token"]=${ENTRY[$name/token]#+}; done
  save_ledger
}

require_working_network() {
  local name text
  if is_waived PodNetwork; then return; fi
  prove_network "${TOUCHED[@]}"
  while read -r name text; do failed PodNetwork "$text" "$name"; done <"$WORK/faults"
  stop_on_problems
}

report_nodes() {
  local name available
  read_nodes
  for name in "${NODES[@]}" "${OFFLINE[@]}"; do
    has_node "$name" && is_in_ledger "$name" || continue
    available=no
    if is_available "$name"; then available=yes; fi
    report_row node "name=$name" "uid=${NODE[$name/uid]}" "nodeIP=${ENTRY[$name/address]}" "kubeletVersion=v${NODE[$name/version]}" \
      "ready=${NODE[$name/ready]}" "available=$available" "providerID=${NODE[$name/provider]}"
    is_healthy "$name" || has "$name" "${OFFLINE[@]}" || report unhealthy "$name"
  done
}

# Every `converge` has succeeded by now, so a cordon of ours is left from a run that was cut off.
lift_our_cordons() {
  local name
  for name in "${NODES[@]}"; do [[ -z ${NODE[$name/cordon-note]} ]] || uncordon "$name"; done
}

step_settle() {
  local name
  begin_on_cluster settle
  say "settling $COMPONENT"
  open_ledger
  PROBE_SET=$(ledger_name)
  # The network proof may use a node of another component, whose facts this step does not have.
  PAUSE_IMAGE=$(sed -n 's/^declare -- PAUSE_IMAGE="\(.*\)"$/\1/p' "$STATE/staged/${MARKER[name]}/node.sh")
  read_move
  bring_back_saved_nodes
  require_nodes
  check_provider_ids
  stop_on_problems
  TOUCHED=()
  for name in "${NODES[@]}"; do [[ ${ENTRY[$name/stamp]} == "${STAMP_OF[$name]}" ]] || TOUCHED+=("$name"); done
  update_nodes
  lift_our_cordons
  stop_workers_counting
  note_tokens_spent
  role_update_cluster
  advance_move
  await_service
  role_finish
  require_working_network
  for name in "${NODES[@]}"; do ENTRY["$name/stamp"]=${STAMP_OF[$name]}; done
  save_ledger
  report_doubts
  report_nodes
  for name in $(unlisted); do report leaving "$name"; done
  report_nonces
}

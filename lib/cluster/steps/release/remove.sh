# Drains and removes the nodes that are no longer listed. It follows `settle`, over a connection that Ctrl-C ends.

# Nodes may need ENDPOINT_LAG seconds to learn of a new API server. No member leaves until one that stays is that old.
let_endpoints_catch_up() {
  local name age end oldest=0
  [[ -n $(unlisted) ]] && ((ENDPOINT_LAG > 0)) || return 0
  for name in "${NODES[@]}"; do
    has_node "$name" || continue
    age=$(seconds_ready "$name")
    ((age < oldest)) || oldest=$age
  done
  ((oldest < ENDPOINT_LAG)) || return 0
  say "waiting $((ENDPOINT_LAG - oldest)) s for every node to learn of the new members"
  end=$((SECONDS + ENDPOINT_LAG - oldest))
  while ((SECONDS < end)) && ! run_is_over; do sleep 1; done
}

step_remove() {
  begin_on_cluster remove
  open_ledger
  read_nodes
  let_endpoints_catch_up
  remove_unlisted
  report_nonces
}

# The create and the delete of a pool's `retire` resource. They run from the pool's state, on any control-plane member.

# False, with the answer "foreign", where another member has to be tried.
begin_on_any_member() {
  if use_own_api && within 30 api_is_ready; then return 0; fi
  report result foreign
  return 1
}

# A new `retire` makes itself the holder of its claim, if the pool is in the cluster already.
step_claim_pool() {
  begin claim
  begin_on_any_member || return 0
  read_ledgers
  [[ -n ${LEDGER[format]:-} ]] || return 0
  take_turn "$(ledger_name)"
  open_ledger
  LEDGER["claims"]=$(claims_with_holder "${LEDGER[claims]:-}" "${DELETED_WITH:+@$DELETED_WITH}")
  save_ledger
}

# Every node is cordoned first, or the pods of one would move to the next.
remove_whole_pool() {
  local name
  read_nodes
  for name in $(unlisted); do is_dead "$name" || cordon "$name" removal; done
  remove_unlisted
}

uncordon_whole_pool() {
  local name
  may_lift_cordon || return 0
  read_nodes
  for name in $(unlisted); do
    if has_node "$name"; then uncordon "$name"; fi
  done
}

holds_pool() { holds_claim "${LEDGER[claims]:-}" && ! has_successor "${LEDGER[claims]}"; }

# Another claim in the ledger means that the pool lives on under another parent or in another stack.
step_retire() {
  local others
  begin retire
  begin_on_any_member || return 0
  read_ledgers
  holds_pool || return 0
  take_turn "$(ledger_name)"
  open_ledger
  # The claim may have passed on during the wait.
  holds_pool || return 0
  others=$(other_claims)
  if [[ -n $others ]]; then
    LEDGER["claims"]=$others
    save_ledger
    return
  fi
  MAX_UNAVAILABLE=$((${#OWNED[@]} + 1))
  UNDO=uncordon_whole_pool
  remove_whole_pool
  stop_workers_counting
  kube delete configmap -n kube-system "$(ledger_name)" --ignore-not-found
}

# Takes a member out of the cluster. Only what the ledger lists is ever removed, and the ledger forgets it last.

check_removable() {
  has_node "$1" || return 0
  providers_agree "${ENTRY[$1/provider]}" "${NODE[$1/provider]}" ||
    problem "our machine had the providerID \"${ENTRY[$1/provider]}\", but the Node of that name has \"${NODE[$1/provider]}\". Nothing was deleted. If the Node is not wanted, delete it yourself." "$1"
  [[ -z ${NODE[$1/address]} ]] || has "${ENTRY[$1/address]}" "${NODE[$1/address]}" ||
    problem "our machine was at ${ENTRY[$1/address]}, but the Node of that name is at ${NODE[$1/address]}. Nothing was deleted. If the Node is not wanted, delete it yourself." "$1"
}

# The pods go with the Node at once, so that their replacements need not wait for the garbage collector.
delete_node() {
  say "removing $1 from the cluster"
  kube delete node "$1" --ignore-not-found --wait=false
  kube delete pods -A --field-selector "spec.nodeName=$1" --force --grace-period=0 --wait=false
}

# After a restore, the member at a departed machine's address may be this one.
take_out() {
  [[ $ROLE == worker || ${ENTRY[$1/address]} == "${MARKER[ip]}" ]] || remove_member "${ENTRY[$1/address]}"
  delete_node "$1"
}

strike() {
  local name
  for name in "$@"; do
    [[ -z ${ENTRY[$name/token]} ]] || kube delete secret -n kube-system "bootstrap-token-${ENTRY[$name/token]#+}" --ignore-not-found
    forget "$name"
  done
  save_ledger
}

remove_dead() {
  take_out "$1"
  strike "$1"
}

drain_and_take_out() {
  drain "$1"
  take_out "$1"
}

# remove_live NAME...: LANES at a time.
remove_live() {
  local batch name jobs job finished status=0
  while (($#)); do
    batch=("${@:1:LANES}") jobs=() finished=()
    shift "${#batch[@]}"
    for name in "${batch[@]}"; do
      drain_and_take_out "$name" &
      jobs+=($!)
    done
    for job in "${!jobs[@]}"; do
      if wait "${jobs[job]}"; then finished+=("${batch[job]}"); else status=1; fi
    done
    ((${#finished[@]} == 0)) || strike "${finished[@]}"
    ((status == 0)) || exit 1
  done
}

unlisted() {
  local name
  for name in "${!OWNED[@]}"; do is_listed "$name" || echo "$name"; done | sort
}

# Dead ones first: they cost nothing, and on the control plane they count against quorum.
remove_unlisted() {
  local name live=()
  for name in $(unlisted); do check_removable "$name"; done
  stop_on_problems
  for name in $(unlisted); do
    if is_dead "$name"; then remove_dead "$name"; else live+=("$name"); fi
  done
  remove_live "${live[@]}"
}

# A pool's delete. Another claim in the ledger means that the pool lives on under another parent or in another stack.
step_retire() {
  ROLE=worker LANES=1 OFFLINE=()
  declare -gA NONCE_OF=() NAME_AT=()
  begin retire
  if ! use_own_api || ! within 30 api_is_ready; then
    report result foreign
    return
  fi
  lock "$(ledger_name)"
  read_ledgers
  [[ ${LEDGER[claims]:-} == *"$CLAIM"* ]] || return 0
  LEDGER[claims]=$(other_claims | xargs)
  if [[ -n ${LEDGER[claims]} ]]; then
    save_ledger
    return
  fi
  LEDGER[claims]=$CLAIM
  read_nodes
  local name
  # Or the pods of one would move to the next.
  for name in $(unlisted); do is_dead "$name" || cordon "$name"; done
  (remove_unlisted) &
  if ! wait $!; then
    read_nodes
    for name in $(unlisted); do ! has_node "$name" || uncordon "$name"; done
    exit 1
  fi
  kube delete configmap -n kube-system "$(ledger_name)" --ignore-not-found
}

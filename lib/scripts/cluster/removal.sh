# Takes a member out of the cluster. Only what the ledger lists is ever removed, and the ledger forgets it last.

check_removable() {
  has_node "$1" || return 0
  providers_agree "${ENTRY[$1/provider]}" "${NODE[$1/provider]}" ||
    problem "our machine had the providerID \"${ENTRY[$1/provider]}\", but the Node of that name has \"${NODE[$1/provider]}\". Nothing was deleted. If the Node is not wanted, delete it yourself." "$1"
  [[ -z ${NODE[$1/address]} ]] || has "${ENTRY[$1/address]}" "${NODE[$1/address]}" ||
    problem "our machine was at ${ENTRY[$1/address]}, but the Node of that name is at ${NODE[$1/address]}. Nothing was deleted. If the Node is not wanted, delete it yourself." "$1"
}

# delete_objects KIND NAME... From a file, since kubectl takes names on its command line at only five a second.
delete_objects() {
  local name
  for name in "${@:2}"; do printf '{"apiVersion":"v1","kind":"%s","metadata":{"name":"%s"}}\n' "$1" "$name"; done >"$WORK/delete-$BASHPID.json"
  (($# == 1)) || kube delete -n kube-system -f "$WORK/delete-$BASHPID.json" --ignore-not-found --wait=false
}

# The pods go with their Node at once, so that their replacements need not wait for the garbage collector.
# For many Nodes, that is the quicker.
delete_nodes() {
  local name
  for name in "$@"; do say "removing $name from the cluster"; done
  delete_objects Node "$@"
  (($# <= 50)) || return 0
  for name in "$@"; do kube delete pods -A --field-selector "spec.nodeName=$name" --force --grace-period=0 --wait=false; done
}

# After a restore, the member at a departed machine's address may be this one.
take_out() {
  [[ $ROLE == worker || ${ENTRY[$1/address]} == "${MARKER[ip]}" ]] || remove_member "${ENTRY[$1/address]}"
  delete_nodes "$1"
}

strike() {
  local name secrets=()
  for name in "$@"; do
    [[ -z ${ENTRY[$name/token]} ]] || secrets+=("bootstrap-token-${ENTRY[$name/token]#+}")
    forget "$name"
  done
  delete_objects Secret "${secrets[@]}"
  save_ledger
}

# remove_dead NAME...: workers all at once, control-plane members in turn.
remove_dead() {
  local name
  (($#)) || return 0
  if [[ $ROLE == worker ]]; then
    delete_nodes "$@"
    strike "$@"
    return
  fi
  for name in "$@"; do
    take_out "$name"
    strike "$name"
  done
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
  local name dead=() live=()
  for name in $(unlisted); do check_removable "$name"; done
  stop_on_problems
  for name in $(unlisted); do
    if is_dead "$name"; then dead+=("$name"); else live+=("$name"); fi
  done
  remove_dead "${dead[@]}"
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

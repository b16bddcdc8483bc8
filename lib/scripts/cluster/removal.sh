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
# Beyond fifty Nodes, the garbage collector is quicker than a call for each.
delete_nodes() {
  local name unlisted=()
  for name in "$@"; do is_listed "$name" || unlisted+=("$name"); done
  ((${#unlisted[@]} == 0)) || fence_off "${unlisted[@]}"
  for name in "$@"; do say "removing $name from the cluster"; done
  delete_objects Node "$@"
  (($# <= 50)) || return 0
  for name in "$@"; do kube delete pods -A --field-selector "spec.nodeName=$name" --force --grace-period=0 --wait=false; done
}

# After a restore, the member at a departed machine's address may be this one.
take_out() {
  safe_point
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
    safe_point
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
  drain "$1" removal
  take_out "$1"
}

# Sets BATCH to those of the named that may be drained now: the unavailable, which cost nothing, and others while there is room.
choose_batch() {
  local name
  BATCH=()
  read_nodes || return
  count_unavailable
  for name in "$@"; do
    if is_unavailable "$name" || [[ -z ${ENTRY[$name/stamp]} ]]; then
      BATCH+=("$name")
    elif ((ROOM > 0)); then
      BATCH+=("$name")
      ROOM=$((ROOM - 1))
    fi
    ((${#BATCH[@]} < LANES)) || break
  done
  ((${#BATCH[@]}))
}

await_batch() {
  if [[ $ROLE != worker ]]; then
    BATCH=("$1")
  elif ! choose_batch "$@"; then
    wait_for 120 "room within maxUnavailable, which $(describe_unavailable) uses up" choose_batch "$@" || die "$(no_room_message "$*")" "$COMPONENT"
  fi
}

# remove_live NAME...: at most LANES at a time, and within maxUnavailable.
remove_live() {
  local waiting=("$@") name jobs job finished status=0
  while ((${#waiting[@]})); do
    await_batch "${waiting[@]}"
    jobs=() finished=()
    for name in "${BATCH[@]}"; do
      drain_and_take_out "$name" &
      jobs+=($!)
      read -ra waiting <<<"$(without "$name" "${waiting[@]}")"
    done
    for job in "${!jobs[@]}"; do
      if wait "${jobs[job]}"; then finished+=("${BATCH[job]}"); else status=1; fi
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

# Each node's proxy looks for new API servers every 30 s. None leaves until one that stays has been there for two looks.
let_proxies_catch_up() {
  local name age end oldest=0
  [[ -n $(unlisted) && $LOOPBACK == yes ]] || return 0
  for name in "${NODES[@]}"; do
    has_node "$name" || continue
    age=$(seconds_ready "$name")
    ((age < oldest)) || oldest=$age
  done
  ((oldest < 75)) || return 0
  say "waiting $((75 - oldest)) s for every node's proxy to learn of the new members"
  end=$((SECONDS + 75 - oldest))
  while ((SECONDS < end)) && ! run_is_over; do sleep 1; done
}

# Follows `settle`. Like every drain for a removal, it runs over a connection that Ctrl-C ends.
step_remove() {
  begin_on_cluster remove
  open_ledger
  read_nodes
  let_proxies_catch_up
  remove_unlisted
  report_nonces
}

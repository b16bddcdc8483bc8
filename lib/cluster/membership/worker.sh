# How workers leave. control-plane.sh has the same role_ functions.

role_take_out() { delete_nodes "$1"; }

# role_remove_dead NAME..., all at once.
role_remove_dead() {
  (($#)) || return 0
  safe_point
  delete_nodes "$@"
  forget_nodes "$@"
}

draining_costs_nothing() { is_unavailable "$1" || ! has_been_in_service "$1"; }

# Sets BATCH to those of the named that may be drained now: the unavailable, which cost nothing, and others while there is room.
choose_batch() {
  local name
  BATCH=()
  read_nodes || return
  count_unavailable
  for name in "$@"; do
    if draining_costs_nothing "$name"; then
      BATCH+=("$name")
    elif ((ROOM > 0)); then
      BATCH+=("$name")
      ROOM=$((ROOM - 1))
    fi
    ((${#BATCH[@]} < LANES)) || break
  done
  ((${#BATCH[@]}))
}

role_choose_batch() {
  if choose_batch "$@"; then return; fi
  wait_for 120 "room within maxUnavailable, which $(describe_unavailable) uses up" choose_batch "$@" || die "$(no_room_message "$*")" "$COMPONENT"
}

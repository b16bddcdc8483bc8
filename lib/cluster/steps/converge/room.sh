# A worker drains itself only while its pool has room for one more unavailable node. membership/availability.sh does the count.

read_pool_limits() {
  OWNER=${MARKER[owner]}
  read_ledgers --field-selector "metadata.name=$(ledger_name)"
  MAX_UNAVAILABLE=${LEDGER[max-unavailable]:-}
  read -ra OFFLINE <<<"${LEDGER[offline]:-}"
  [[ -n $MAX_UNAVAILABLE ]] ||
    die "the node needs a drain that this run has not planned. Set the pool's reconcile to any new text and run pulumi up."
}

# The cordon comes before the count that decides, so that of two nodes that try at once, at least one sees the other.
cordon_if_room() {
  read_nodes || return
  if is_unavailable "$NODE_NAME"; then return 0; fi
  count_unavailable
  ((ROOM > 0)) || return
  cordon "$NODE_NAME" && read_nodes || return
  count_unavailable "$NODE_NAME"
  if ((ROOM > 0)); then return 0; fi
  uncordon "$NODE_NAME"
  sleep "$((RANDOM % 4))"
  return 1
}

another_lane_is_at_work() {
  local name
  for name in "${UNAVAILABLE[@]}"; do
    if is_cordoned_by_us "$name" && ! has "$name" "${OFFLINE[@]}"; then return 0; fi
  done
  return 1
}

# A node that is down gets two minutes to come back. One that another lane has in hand gets the time of a drain and a reboot.
await_room() {
  local started=$SECONDS limit said=""
  read_pool_limits
  UNAVAILABLE=()
  until cordon_if_room; do
    limit=$(scaled 120)
    if ((MAX_UNAVAILABLE > 1)) && another_lane_is_at_work; then limit=$((DRAIN_TIMEOUT + 1200 * TIMEOUT_FACTOR)); fi
    ((SECONDS - started < limit)) || die "$(no_room_message it)"
    [[ $said == "$limit" ]] || say "waiting up to $limit s for room within maxUnavailable, which $(describe_unavailable) uses up"
    said=$limit
    safe_point
    sleep 2
  done
}

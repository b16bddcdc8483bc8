# What `admit` does for a pool alone. control-plane.sh has the same role_ functions.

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
    if is_unlisted "$name" || may_be_mended "$name"; then spared+=("$name"); fi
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
role_plan_changes() {
  local name drained=() disturbed=()
  check_tokens_work
  for name in "${!OWNED[@]}"; do
    if ! is_leaving "$name"; then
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
    if has_been_in_service "$name" && ! is_unavailable "$name"; then disturbed+=("$name"); fi
  done
  check_room "${disturbed[@]}"
}

# A leading + says that the token has yet to be spent.
role_record_machine() { if token_is_fresh "$1"; then ENTRY["$1/token"]=+${TOKEN_OF[$1]%.*}; fi; }

role_open_the_way() {
  register_tokens
  [[ -z ${LEDGER[max-unavailable]:-} ]] || let_workers_count
}

role_report_admission() { :; }

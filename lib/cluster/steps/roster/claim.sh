# The create of a `roster`.

is_our_machine() { [[ ${MARKER[owner]:-} == "$OWNER" ]] || holds_claim "${MARKER[claims]:-}"; }

# A new roster makes itself the holder of its claim, on the machines that its component has marked already.
step_claim() {
  begin_unlogged claim
  read_marker
  is_our_machine || return 0
  take_turn node
  read_marker
  is_our_machine || return 0
  mark claims "$(claims_with_holder "${MARKER[claims]}")"
}

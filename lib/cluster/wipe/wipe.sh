# Decides whether a machine may be wiped. Only a marked machine is ever touched, and MODE says on whose authority:
#   inspect   nobody's: it only reports
#   reset     the user's own command
#   destroy   its control plane is being deleted, and with it the whole cluster
#   leave     its component is being deleted. DOOMED_CLUSTER names the cluster if that goes too
#   release   it has left its component's list
#   stop      the same, but only its kubelet is to be stopped

wipe_and_report() {
  safe_point
  wipe_machine
  [[ -z $(compgen -G "$VOLUMES/pvc-*") ]] || report keptVolumes "$VOLUMES"
  report result wiped
}

# Whatever the state and the ledger say, the cluster has the last word. It is asked now, under this machine's lock.
wipe_if_out() {
  find_standing
  if [[ $STANDING == out ]]; then
    wipe_and_report
  else
    report result "$STANDING"
  fi
}

delete_from_component() {
  local others
  others=$(claims_without "$CLAIM" "${MARKER[claims]}")
  if has_successor "${MARKER[claims]}"; then
    report result replaced
  elif [[ -n $others ]]; then
    mark claims "$others"
    report result shared
  elif [[ $MODE == destroy ]] || is_in_cluster "$DOOMED_CLUSTER"; then
    wipe_and_report
  else
    wipe_if_out
  fi
}

stop_kubelet_unless_member() {
  find_standing
  if [[ $STANDING == member ]]; then
    report result member
  else
    remove_virtual_ip
    stop_units kubelet.service
    report result stopped
  fi
}

release_machine() {
  if has "${MARKER[nonce]}" "$KEEP" || [[ ${MARKER[name]} != "$NODE_NAME" ]]; then
    report result kept
  elif [[ $MODE == stop ]]; then
    stop_kubelet_unless_member
  else
    wipe_if_out
  fi
}

# A caller that is not the claim's own roster gives no HOLDER.
is_claimed_by_another_too() {
  holds_claim "${MARKER[claims]}" || return
  if [[ -n $HOLDER ]] && has_successor "${MARKER[claims]}"; then return 0; fi
  [[ -n $(claims_without "$CLAIM" "${MARKER[claims]}") ]]
}

report_marker() {
  report owner "${MARKER[owner]}"
  report name "${MARKER[name]}"
  report role "${MARKER[role]}"
  report member "$(yes_or_no is_state member)"
  if is_claimed_by_another_too; then report livesOn yes; fi
}

may_act_on_machine() { [[ $MODE == reset ]] || holds_claim "${MARKER[claims]:-}"; }

step_wipe() {
  begin wipe
  read_marker
  # The steps of somebody else's machine are not asked to stop. The marker may have changed during the wait.
  if [[ $MODE != inspect ]] && may_act_on_machine; then
    take_turn node "$ROUND"
    read_marker
  fi
  if [[ -z ${MARKER[nonce]:-} ]]; then
    report result blank
    return
  fi
  report_marker
  if [[ $MODE == inspect ]]; then
    report result inspected
  elif ! may_act_on_machine; then
    report result foreign
  elif [[ $MODE == reset ]]; then
    wipe_and_report
  elif [[ $MODE == destroy || $MODE == leave ]]; then
    delete_from_component
  else
    release_machine
  fi
}

# Each `settle` takes its nodes through a move. The one that finds the last node moved takes the daemons over.

# A warning for this run alone. Another stack's run may soon make it untrue.
notice() { report_row notice "time=$(date +%s)" "text=$1"; }

# apply_waiting_daemon ADD_ON DAEMON_SET. One that the cluster does not have yet is for the control plane to apply.
apply_waiting_daemon() {
  [[ -n ${MOVE[objects.$1]:-} ]] && has "$2" "$DAEMONS" || return 0
  base64 -d <<<"${MOVE[objects.$1]}" >"$WORK/add-on.json"
  remember_add_on "daemonset/$2"
  apply_objects "$WORK/add-on.json"
  prove_add_on "daemonset/$2" "$2" daemons_stay_up
}

# Policies come first, so that no pod has an address that they do not cover.
apply_waiting_daemons() {
  apply_waiting_daemon networkPolicy "$POLICY_DAEMON"
  apply_waiting_daemon flannel "$FLANNEL_DAEMON"
}

note_daemons_stayed() { note_move daemons "$DAEMONS_WERE_ON"; }

point_daemons_at_endpoint() {
  say "pointing the cluster's daemons at ${MOVE[to]}"
  DAEMONS_WERE_ON=${MOVE[daemons]} UNDO=note_daemons_stayed
  note_move daemons "${MOVE[to]}"
  if has kube-proxy "$DAEMONS"; then
    remember_add_on daemonset/kube-proxy
    point_config_map kube-system kube-proxy kubeconfig.conf "${MOVE[to]}"
    restart_with_settings daemonset/kube-proxy
    prove_add_on daemonset/kube-proxy kube-proxy daemons_stay_up
  fi
  apply_waiting_daemons
  UNDO=true
}

# what_it_waits_for NODE CURE_FOR_A_STRANGER
what_it_waits_for() {
  if [[ ${OTHER_CLAIMS[$1]:-} == *@* ]]; then
    echo "follows later in this run, and another warning then says that the move has ended"
  elif [[ -n ${OTHER_OWNER[$1]:-} ]]; then
    echo "follows with pulumi up on \"${OTHER_OWNER[$1]}\""
  elif ! is_in_ledger "$1"; then
    echo "is not ours: $2"
  elif is_unlisted "$1"; then
    echo "is about to be removed"
  else
    echo "is offline: bring it back or take it out of nodes"
  fi
}

# warn_of_unfinished_move WHAT CURE_FOR_A_STRANGER NODES
warn_of_unfinished_move() {
  local name names reasons=""
  read -ra names <<<"$3"
  for name in "${names[@]:0:3}"; do reasons+=" $name $(what_it_waits_for "$name" "$2")."; done
  ((${#names[@]} <= 3)) || reasons+=" It waits for $((${#names[@]} - 3)) more."
  notice "$1$reasons If the last such node is removed instead, end the move with a new reconcile on the control plane."
}

lacks_new_endpoint() { [[ ${ENDPOINT_OF[$1]} != "${MOVE[to]}" ]]; }
is_ready_on_daemons_endpoint() { [[ ${ENDPOINT_OF[$1]} == "${MOVE[daemons]}" ]] && is_ready "$1"; }
daemons_endpoint_serves_no_node() { read_nodes && [[ -z $(nodes_where is_ready_on_daemons_endpoint) ]]; }

# This member's word is not enough: the nodes that use it must have fallen silent too.
daemons_endpoint_is_lost() {
  if within 20 leads_to_our_api "${MOVE[daemons]}"; then return 1; fi
  wait_for 90 "the nodes to show whether ${MOVE[daemons]} is lost" daemons_endpoint_serves_no_node
}

# Pools that settle side by side may each find the last node moved, and the first may have ended the move by then.
take_turn_to_finish() {
  lock move
  read_move
  read_progress
  read_nodes
}

is_planned() { [[ -n ${MOVE[planned]:-} ]]; }

advance_endpoint_move() {
  local behind former
  ((${#NODES[@]} == 0)) || kube annotate node "${NODES[@]}" --overwrite "$ENDPOINT_NOTE=$API_ENDPOINT"
  take_turn_to_finish
  is_planned || return 0
  behind=$(nodes_where lacks_new_endpoint)
  former=$(former_endpoints)
  if [[ -z $behind ]]; then
    point_daemons_at_endpoint
    end_move
    kube annotate nodes --all "$ENDPOINT_NOTE-"
    notice "The move has ended, and the cluster's endpoint is now ${MOVE[to]}. No node, and none of this package's daemons, uses ${former// / or } any more."
    return
  fi
  # Waiting then helps no node, and those that have moved need their daemons.
  if [[ ${MOVE[daemons]} != "${MOVE[to]}" ]] && daemons_endpoint_is_lost; then point_daemons_at_endpoint; fi
  warn_of_unfinished_move "The cluster's endpoint is still moving to ${MOVE[to]}, so keep ${former// / and } working." \
    "adopt it, or point its kubelet there and annotate its Node with $ENDPOINT_NOTE=${MOVE[to]}" "$behind"
}

lacks_ipv6() { lacks_ipv6_range "$1" || [[ ${NODE[$1/address]:-} != *:* ]]; }

listed_nodes_show_ipv6() {
  local name
  read_nodes || return
  for name in "${NODES[@]}"; do [[ -z ${IPV6_OF[$name]} || ${NODE[$name/address]} == *:* ]] || return; done
}

turn_ipv6_on() {
  say "turning IPv6 on in the pod network"
  apply_waiting_daemons
  if cluster_has_our_pod_network && ! prove_whole_network; then
    put_back_add_on "daemonset/$FLANNEL_DAEMON"
    daemons_stay_up "$FLANNEL_DAEMON" "$FLANNEL_DAEMON" || true
    die "the pod network does not work with IPv6, and was put back to IPv4 alone. $NETWORK_FAULT Remove the cause and run pulumi up again." "$COMPONENT"
  fi
}

advance_ipv6_move() {
  local behind
  await 120 "the Nodes to show their IPv6 addresses" "See journalctl -u kubelet there. A cloud controller must report both families." listed_nodes_show_ipv6
  read_progress
  give_ipv6_ranges
  take_turn_to_finish
  is_planned || return 0
  behind=$(nodes_where lacks_ipv6)
  if [[ -n $behind ]]; then
    warn_of_unfinished_move "Pods get no IPv6 address until every node is ready for it." "adopt or delete it" "$behind"
    return
  fi
  turn_ipv6_on
  end_move
  notice "The move has ended, and every node has IPv6. Pods that were running get an address of it when they are next made, as by kubectl rollout restart."
}

# The control plane's `settle` may have come further since this one began.
advance_move() {
  [[ -n ${MOVE[kind]:-} ]] || return 0
  read_move
  is_planned || return 0
  read_daemons
  if is_moving ipv6; then advance_ipv6_move; else advance_endpoint_move; fi
}

# What `admit` refuses while a move is under way, in either role.

is_newcomer() { is_replaced "$1" || ! has_node "$1"; }
daemons_need_lost_proxy() { is_moving endpoint && [[ ${MOVE[daemons]} == "$LOOPBACK" && $API_ENDPOINT != "$LOOPBACK" ]]; }

check_newcomer_during_move() {
  if daemons_need_lost_proxy; then
    problem "a new node has no loopback proxy, which kube-proxy and the pod network use until every node has moved to $API_ENDPOINT. Add it in a later run." "$1"
  elif [[ ${MOVE[to]:-$API_ENDPOINT} != "$API_ENDPOINT" ]] && is_moving endpoint; then
    problem "the cluster's endpoint is moving to ${MOVE[to]}, and this pool's cluster still names $API_ENDPOINT. Let the control plane's stack finish a pulumi up first." "$1"
  fi
}

# A Node's IPv6 range cannot be taken back, so what would stop the move later is looked for now.
check_member_can_take_ipv6() {
  [[ -n ${IPV6_OF[$1]} ]] && lacks_ipv6_range "$1" || return 0
  check_has_no_finalizer "$1"
  if answers "${IPV6_OF[$1]}" 10250 || ! answers "${ADDRESS_OF[$1]}" 10250; then return; fi
  within 10 answers "${IPV6_OF[$1]}" 10250 ||
    failed IPv6 "$NODE_NAME reaches its kubelet at ${ADDRESS_OF[$1]}, and not at ${IPV6_OF[$1]}. Let IPv6 through between the nodes, or name another address in nodeIP or nodeSubnet." "$1"
}

check_nodes_during_move() {
  local name
  if is_moving ipv6; then read_progress; fi
  for name in "${NODES[@]}"; do
    if is_newcomer "$name"; then
      check_newcomer_during_move "$name"
    elif is_moving ipv6; then
      check_member_can_take_ipv6 "$name"
    fi
  done
}

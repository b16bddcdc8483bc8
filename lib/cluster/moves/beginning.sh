# The control plane's `admit` decides whether an edit begins, turns or calls off a move, and records that once nothing is refused.

KEPT_ENDPOINTS=8
MOVE_CHANGES=()

plan_move() {
  MOVE_CHANGES+=("$@")
  while (($#)); do
    MOVE["$1"]=$2
    shift 2
  done
}

check_no_other_move() {
  if [[ -z ${MOVE[kind]:-} ]] || is_moving "$1"; then return; fi
  problem "a cluster cannot move its endpoint and gain IPv6 at the same time. Make one edit, let every pool follow it, and then make the other." "$COMPONENT"
}

# kubeadm's record may lack the port. An adopted cluster may have none at all yet.
live_endpoint() {
  local live
  if is_moving endpoint; then live=${MOVE[to]}; else live=$(live_setting controlPlaneEndpoint); fi
  if [[ -z $live || $live =~ ^(\[.*\]|[^:]*):[0-9]+$ ]]; then echo "${live:-$API_ENDPOINT}"; else echo "$(url_host "$live"):6443"; fi
}

# Every API server that can still answer needs the new name in its certificate, and only listed members get it.
check_members_can_move() {
  local name
  for name in "${OFFLINE[@]}"; do
    problem "controlPlaneEndpoint cannot change while this member is offline. Bring it back or take it out of nodes." "$name"
  done
  for name in "${!OWNED[@]}"; do
    if is_leaving "$name" && ! has "$name" "${DEAD[@]}"; then
      problem "a running member cannot leave in the run that changes controlPlaneEndpoint. Take it out of nodes in a later run." "$name"
    fi
  done
}

plan_endpoint_move() {
  local live former
  live=$(live_endpoint)
  [[ $live != "$API_ENDPOINT" ]] || return 0
  check_no_other_move endpoint
  check_members_can_move
  is_moving endpoint || ENDPOINT_OF_ALL=$live
  read -ra former <<<"$live $(without "$API_ENDPOINT" "$(without "$live" "${MOVE[from]:-}")")"
  plan_move kind endpoint to "$API_ENDPOINT" from "${former[*]:0:KEPT_ENDPOINTS}" daemons "${MOVE[daemons]:-$live}" planned ""
}

# The controller manager does not start while a Node has a range of a family that it does not know.
call_off_ipv6() {
  local key converted
  read_progress
  converted=$(nodes_where has_ipv6_range)
  for key in "${!MOVE[@]}"; do
    if [[ $key == node.* ]]; then converted="${key#node.} $converted"; fi
  done
  [[ -z $converted ]] ||
    problem "IPv6 cannot be taken out of a cluster, and these Nodes already have a range of it: $converted. Change podSubnet and serviceSubnet back." "$COMPONENT"
  if is_moving ipv6; then end_move plan_move; fi
}

differ_by_ipv6() { [[ $1 == "$2",* || $2 == "$1",* ]]; }

# check_subnet_change ARGUMENT LIVE WANTED
check_subnet_change() {
  local live=$2 wanted=$3
  [[ $wanted == "$live" ]] || differ_by_ipv6 "$live" "$wanted" ||
    problem "$1 is fixed for the life of a cluster, but for adding an IPv6 range. This one has \"$live\", and the program would make it \"$wanted\". Change it back, or make a new cluster." "$COMPONENT"
}

# Kubernetes keeps the first IPv6 range that an API server has had for Services, also after the edit is undone.
check_service_range_is_unspent() {
  local ranges
  ranges=$(kube get servicecidr kubernetes --ignore-not-found -o 'jsonpath={.spec.cidrs[*]}')
  [[ $ranges != *:* || ${ranges#* } == "${SERVICE_SUBNET#*,}" ]] ||
    problem "the cluster keeps ${ranges#* } for Services, from an earlier run. Give serviceSubnet that range." "$COMPONENT"
}

plan_ipv6_move() {
  local live
  live=$(live_setting podSubnet)
  check_subnet_change podSubnet "$live" "$POD_SUBNET"
  check_subnet_change serviceSubnet "$(live_setting serviceSubnet)" "$SERVICE_SUBNET"
  if [[ $POD_SUBNET != *,* ]]; then
    if [[ $live == *,* ]] || is_moving ipv6; then call_off_ipv6; fi
  elif [[ $live != *,* ]]; then
    check_no_other_move ipv6
    check_service_range_is_unspent
    [[ $HAS_OWN_IPV6_MASK == no ]] ||
      problem "IPv6 can be added to a running cluster only with a /64 for each node. Remove node-cidr-mask-size-ipv6 from controllerManager.extraArgs." "$COMPONENT"
    ((${#OFFLINE[@]} == 0)) || problem "IPv6 cannot be added while ${OFFLINE[*]} is offline. Bring it back or replace it first." "$COMPONENT"
    plan_move kind ipv6 planned ""
  fi
}

plan_moves() {
  ENDPOINT_OF_ALL=""
  plan_ipv6_move
  plan_endpoint_move
}

record_moves() {
  [[ -z $ENDPOINT_OF_ALL ]] || kube annotate nodes --all --overwrite "$ENDPOINT_NOTE=$ENDPOINT_OF_ALL"
  ((${#MOVE_CHANGES[@]} == 0)) || note_move "${MOVE_CHANGES[@]}"
}

# The address that a node has inside the cluster.

addresses() { ip -o address show scope global "$@" | sed -nE '/^[0-9]+: (cni0|flannel|docker0|cilium|kube-ipvs)/d; s|.* inet6? ([^/ ]+).*|\1|p'; }

# The source address of the default route, found in the routing table alone.
default_address() {
  local family device
  for family in -4 -6; do
    device=$(ip "$family" -o route show default | sed -nE '1s/.* dev ([^ ]+).*/\1/p')
    [[ -z $device ]] || addresses dev "$device"
  done | sed -n 1p
}

choose_address() {
  local within_subnet
  if [[ -n $WANTED_IP ]]; then
    NODE_IP=$WANTED_IP
    [[ -n $(addresses to "$NODE_IP") ]] ||
      failed NodeAddress "nodeIP $NODE_IP is not on the machine, which has: $(addresses | xargs). A cloud's public address belongs in host alone."
  elif [[ -n $NODE_SUBNET ]]; then
    within_subnet=$(addresses to "$NODE_SUBNET" | xargs)
    NODE_IP=${within_subnet%% *}
    if has_begun_to_join && has "${MARKER[ip]}" "$within_subnet"; then NODE_IP=${MARKER[ip]}; fi
  elif has_begun_to_join; then
    NODE_IP=${MARKER[ip]}
    [[ -n $(addresses to "$NODE_IP") ]] ||
      failed NodeAddress "the node joined as $NODE_IP, and the machine now has: $(addresses | xargs). Give it that address back, or remove it in one run and add it in the next."
  else
    NODE_IP=$(getent ahostsv4 "$HOST" | cut -d' ' -f1 | grep -xFf <(addresses) | sed -n 1p) || NODE_IP=$(default_address)
  fi
  if [[ -z $NODE_IP ]]; then
    problem "[NodeAddress] the machine has no address ${NODE_SUBNET:+in nodeSubnet }${NODE_SUBNET:-on a default route}; it has: $(addresses | xargs). Set nodeIP."
  elif has_begun_to_join && [[ $NODE_IP != "${MARKER[ip]}" ]]; then
    problem "[NodeAddress] the node joined as ${MARKER[ip]} and cannot move to $NODE_IP. Remove it in one run and add it in the next."
  elif [[ $NODE_IP == *:* ]]; then
    problem "[NodeAddress] the node's address would be $NODE_IP, but IPv4 is the cluster's first family, which every node must have. Give it an IPv4 address, and name that in nodeIP or nodeSubnet. host may stay IPv6."
  fi
}

is_gaining_ipv6() { is_state member && [[ -z $(joined_ipv6) ]]; }

# A member's pod network may put addresses of the ranges that it already has on any interface.
is_new_to_machine() { if [[ $1 == *:* ]] && is_gaining_ipv6; then return 0; else is_state blank; fi; }

check_subnets() {
  local subnet inside
  for subnet in ${POD_SUBNET//,/ } ${SERVICE_SUBNET//,/ }; do
    is_new_to_machine "$subnet" || continue
    inside=$(addresses to "$subnet" | xargs)
    [[ -z $inside ]] || failed Subnets "the machine's address $inside lies in the cluster's own range $subnet. Choose another podSubnet or serviceSubnet."
  done
}

# How far each Node of the cluster has come in a move.

declare -gA RANGES_OF=() ENDPOINT_OF=() FINALIZERS_OF=()

read_progress() {
  local rows name ranges endpoint finalizers
  rows=$(kube get nodes -o \
    "jsonpath={range .items[*]}{.metadata.name}|{.spec.podCIDRs[*]}|{.metadata.annotations.$ENDPOINT_NOTE}|{.metadata.finalizers[*]}{\"\\n\"}{end}") || return
  RANGES_OF=() ENDPOINT_OF=() FINALIZERS_OF=()
  while IFS='|' read -r name ranges endpoint finalizers; do
    [[ -n $name ]] || continue
    RANGES_OF[$name]=$ranges ENDPOINT_OF[$name]=$endpoint FINALIZERS_OF[$name]=$finalizers
  done <<<"$rows"
}

has_ipv6_range() { [[ ${RANGES_OF[$1]:-} == *:* ]]; }

# A Node with no range at all has a pod network that hands out addresses its own way.
lacks_ipv6_range() { [[ -n ${RANGES_OF[$1]:-} ]] && ! has_ipv6_range "$1"; }

# nodes_where TEST prints their names in order.
nodes_where() {
  local name
  for name in "${!RANGES_OF[@]}"; do
    if "$1" "$name"; then echo "$name"; fi
  done | sort | xargs
}

# The earlier endpoints that a node or a daemon may still use.
former_endpoints() {
  printf '%s\n' "${MOVE[from]%% *}" "${MOVE[daemons]}" "${ENDPOINT_OF[@]}" | sort -u | grep -vxF -e "${MOVE[to]}" -e moving -e "" | xargs
}

# "orphan" is from our own deletion, in a run that was cut off.
check_has_no_finalizer() {
  [[ ${FINALIZERS_OF[$1]:-orphan} == orphan ]] ||
    problem "its Node has to be made again to get an IPv6 range, and has the finalizer ${FINALIZERS_OF[$1]}, whose controller may take that for the machine's end. Stop that controller and remove the finalizer." "$1"
}

# While a move is under way, the control plane's `settle` keeps the daemons as the slowest node needs them.
# It leaves in the record what they are to become, for the `settle` that finds the last node moved.

declare -gA WANTED_OBJECTS=()
HELD_ADD_ONS=(flannel networkPolicy)

# As `apiVariables` in ../add-ons/objects.ts writes them.
api_variables() {
  printf '{"name":"KUBERNETES_SERVICE_HOST","value":"%s"},{"name":"KUBERNETES_SERVICE_PORT","value":"%s"}' "$(endpoint_host "$1")" "${1##*:}"
}

hold_add_ons_on_endpoint() {
  local name wanted held
  wanted=$(api_variables "$API_ENDPOINT")
  held=$(api_variables "${MOVE[daemons]}")
  for name in "${!WANTED_OBJECTS[@]}"; do ADD_ON_OBJECTS["$name"]=${WANTED_OBJECTS[$name]//"$wanted"/$held}; done
  KUBEADM_CONFIG=$WORK/held-kubeadm.yaml
  sed "s|^controlPlaneEndpoint: .*|controlPlaneEndpoint: \"${MOVE[daemons]}\"|" "$CONFIG/kubeadm.yaml" >"$KUBEADM_CONFIG"
}

hold_add_ons_on_ipv4() {
  local name
  for name in "${!WANTED_OBJECTS[@]}"; do ADD_ON_OBJECTS["$name"]=${IPV4_OBJECTS[$name]}; done
  FLANNEL_SETTINGS=$IPV4_FLANNEL_SETTINGS
}

# Each is taken from the end of the cluster's range, since the controller manager hands them out from its beginning.
assign_ipv6_ranges() {
  local name range index=$IPV6_LAST
  for name in $(nodes_where lacks_ipv6_range); do
    range=${MOVE[range.$name]:-}
    while [[ -z $range ]] || has "$range" "${RANGES_OF[@]}"; do
      ((index > IPV6_FIRST)) || die "podSubnet has no IPv6 range left for this node." "$name"
      printf -v range '%s:%x::/64' "$IPV6_PREFIX" $((index--))
      if has "$range" "${MOVE[@]}" "${PLANNED[@]}"; then range=""; fi
    done
    PLANNED+=("range.$name" "$range")
  done
}

# A restore from a backup older than the move leaves Nodes with one range too.
notice_nodes_without_ipv6() {
  [[ -n $IPV6_PREFIX ]] || return 0
  read_progress
  if [[ -z ${MOVE[kind]:-} && -n $(nodes_where lacks_ipv6_range) ]]; then note_move kind ipv6; fi
}

hold_add_ons() {
  local name PLANNED=(planned yes)
  notice_nodes_without_ipv6
  [[ -n ${MOVE[kind]:-} ]] || return 0
  for name in "${HELD_ADD_ONS[@]}"; do
    if add_on_is_wanted "$name"; then WANTED_OBJECTS["$name"]=${ADD_ON_OBJECTS[$name]}; fi
    PLANNED+=("objects.$name" "$(printf %s "${WANTED_OBJECTS[$name]:-}" | base64 -w0)")
  done
  if is_moving ipv6; then assign_ipv6_ranges; fi
  note_move "${PLANNED[@]}"
  if is_moving ipv6; then hold_add_ons_on_ipv4; else hold_add_ons_on_endpoint; fi
}

# This step or a pool's may have taken the daemons over since they were held.
release_add_ons() {
  local name
  ((${#WANTED_OBJECTS[@]})) || return 0
  read_move
  if is_moving endpoint; then hold_add_ons_on_endpoint; fi
  [[ -z ${MOVE[kind]:-} ]] || return 0
  for name in "${!WANTED_OBJECTS[@]}"; do ADD_ON_OBJECTS["$name"]=${WANTED_OBJECTS[$name]}; done
}

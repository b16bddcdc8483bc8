# A pod network may give each node's pods that node's MTU, and large packets from a node with a higher one are then lost.
# MTU_OF is empty where the pod network is not of that kind.

is_about_to_join() { [[ -z ${CLUSTER_OF[$1]} ]] && ! has_node "$1"; }

check_mtus() {
  local name ours
  for name in "${NODES[@]}"; do
    [[ -n ${MTU_OF[$name]:-} ]] && is_about_to_join "$name" || continue
    ours=${ours:-$(mtu_at "${MARKER[ip]}")}
    [[ ${MTU_OF[$name]} == "${ours:-${MTU_OF[$name]}}" ]] ||
      failed MTU "its interface with ${ADDRESS_OF[$name]} has the MTU ${MTU_OF[$name]}, and that of $NODE_NAME has $ours, so large packets between their pods would be lost. Give them the same MTU, and set the component's reconcile to any new text." "$name"
  done
}

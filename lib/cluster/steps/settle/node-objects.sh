# The labels, annotations, taints and providerIDs of the listed Nodes.

# Other controllers share the list of taints, so ours are added and removed one by one. Each is key=value:effect.
plan_taints() {
  local name=$1 taint wanted key_and_effect changes=() kept=()
  for wanted in ${TAINTS_OF[$name]}; do
    kept+=("${wanted%%=*}:${wanted##*:}")
    has "$wanted" "${NODE[$name/taints]}" || changes+=("$wanted")
  done
  for taint in ${ENTRY[$name/taints]}; do
    has "$taint" "${NODE[$name/taints]}" || continue
    key_and_effect=${taint%%=*}:${taint##*:}
    has "$key_and_effect" "${kept[@]}" || has "$key_and_effect-" "${changes[@]}" || changes+=("$key_and_effect-")
  done
  ((${#changes[@]} == 0)) || NODES_TO_TAINT["${changes[*]}"]+=" $name"
  ENTRY["$name/taints"]=${TAINTS_OF[$name]}
}

# Server-side apply remembers which labels and annotations are ours, and removes those that the program has dropped.
update_nodes() {
  local name names changes
  local -A NODES_TO_TAINT=()
  for name in "${TOUCHED[@]}"; do echo "${OBJECT_OF[$name]}"; done >"$WORK/nodes.json"
  [[ ! -s $WORK/nodes.json ]] || apply_objects "$WORK/nodes.json" -o name
  ((${#LOAD_BALANCED[@]} == 0)) || kube label node "${LOAD_BALANCED[@]}" node.kubernetes.io/exclude-from-external-load-balancers-
  for name in "${NODES[@]}"; do
    plan_taints "$name"
    # The kubelet sets one only as it registers.
    [[ -z ${PROVIDER_OF[$name]} || -n ${NODE[$name/provider]} ]] ||
      kube patch node "$name" -p "{\"spec\":{\"providerID\":$(json_text "${PROVIDER_OF[$name]}")}}"
  done
  # After ten nodes, kubectl slows to five a second.
  for changes in "${!NODES_TO_TAINT[@]}"; do
    # shellcheck disable=SC2086
    while read -r names; do kube taint node $names --overwrite $changes; done < <(xargs -n 10 <<<"${NODES_TO_TAINT[$changes]}")
  done
}

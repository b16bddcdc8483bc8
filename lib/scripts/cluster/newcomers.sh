# What a machine that is about to join must have in common with the cluster.

# flannel gives each node's pods that node's MTU, so large packets from a node with a higher one are lost.
# MTU_OF is empty with another pod network.
check_mtus() {
  local name ours
  for name in "${NODES[@]}"; do
    [[ -n ${MTU_OF[$name]:-} && -z ${CLUSTER_OF[$name]} ]] && ! has_node "$name" || continue
    ours=${ours:-$(mtu_at "${MARKER[ip]}")}
    [[ ${MTU_OF[$name]} == "${ours:-${MTU_OF[$name]}}" ]] ||
      failed MTU "its interface with ${ADDRESS_OF[$name]} has the MTU ${MTU_OF[$name]}, and that of $NODE_NAME has $ours, so large packets between their pods would be lost. Give them the same MTU, and the component a new reconcile." "$name"
  done
}

check_tokens_work() {
  local name
  grep -qsE -- '--enable-bootstrap-token-auth=(false|0)$' "$MANIFESTS/kube-apiserver.yaml" || return 0
  for name in "${NODES[@]}"; do
    if token_is_fresh "$name" && ! has_node "$name"; then
      problem "a worker joins with a bootstrap token, and the API server takes none. Remove enable-bootstrap-token-auth from apiServer.extraArgs." "$name"
    fi
  done
}

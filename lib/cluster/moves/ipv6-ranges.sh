# A Node's ranges for pods never change, so a Node gains one of IPv6 by being made again. All else stays: its IPv4 range,
# labels, annotations, taints and status. The machine takes no part.

# One that is being deleted does not count.
node_is_there() { [[ $(kube_once get node "$1" -o 'jsonpath={.metadata.name}{.metadata.deletionTimestamp}') == "$1" ]]; }
create_node() { node_is_there "$1" || kube_once create -f "$WORK/node.json" --validate=false; }

# The record has the Node from before it is deleted until it is back.
create_saved_node() {
  base64 -d <<<"${MOVE[node.$1]}" >"$WORK/node.json"
  await 120 "the cluster to take the Node $1 again" "Run pulumi up again once the API works." create_node "$1"
  note_move "node.$1" ""
}

bring_back_saved_nodes() {
  local name
  for name in "${NODES[@]}"; do [[ -z ${MOVE[node.$name]:-} ]] || create_saved_node "$name"; done
}

# What the Node owns, such as its CSINode, is orphaned, since only a kubelet that starts would make that again.
make_node_again() {
  local name=$1 change
  read_progress
  if [[ -z ${MOVE[range.$name]:-} ]] || has "${MOVE[range.$name]}" "${RANGES_OF[@]}"; then
    uncordon "$name"
    die "no IPv6 range is kept for this node. Set the control plane's reconcile to any new text and run pulumi up there." "$name"
  fi
  say "giving $name the range ${MOVE[range.$name]}"
  printf -v change '{"metadata":{"uid":null,"resourceVersion":null},"spec":{"podCIDRs":["%s","%s"]}}' "${RANGES_OF[$name]}" "${MOVE[range.$name]}"
  kube get node "$name" -o json --show-managed-fields >"$WORK/old-node.json"
  kube_once patch --local -f "$WORK/old-node.json" --type merge -p "$change" -o json --show-managed-fields >"$WORK/node.json"
  safe_point
  note_move "node.$name" "$(base64 -w0 "$WORK/node.json")"
  limited 120 kubectl "${KUBE[@]}" --cache-dir="$WORK/kubectl" delete node "$name" --cascade=orphan ||
    die "the Node was not deleted, and so has no IPv6 range yet. Run pulumi up again once the API and the controller manager work." "$name"
  create_saved_node "$name"
}

# The pods of a cluster's only node have nowhere to go.
drain_batch() {
  local name job jobs=() status=0
  ((${#HAS_NODE[@]} > 1)) || return 0
  for name in "${BATCH[@]}"; do
    drain "$name" &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do wait "$job" || status=1; done
  ((status != 0)) || return 0
  for name in "${BATCH[@]}"; do uncordon "$name"; done
  exit 1
}

# kube-proxy exits when its Node goes, and is started again.
return_batch() {
  local name TOUCHED=("${BATCH[@]}")
  await_nodes 300 "to be Ready" "See journalctl -u kubelet there." nodes_are_healthy
  await_nodes 300 "to run kube-proxy and the pod network" "See the logs of those pods in kube-system." daemons_are_running
  for name in "${BATCH[@]}"; do uncordon "$name"; done
  sleep "$MIN_READY_SECONDS"
}

give_ipv6_ranges() {
  local name waiting=()
  for name in "${NODES[@]}"; do
    if [[ -n ${IPV6_OF[$name]} ]] && lacks_ipv6_range "$name"; then waiting+=("$name"); fi
  done
  for name in "${waiting[@]}"; do check_has_no_finalizer "$name"; done
  stop_on_problems
  while ((${#waiting[@]})); do
    role_choose_batch "${waiting[@]}"
    drain_batch
    for name in "${BATCH[@]}"; do
      make_node_again "$name"
      read -ra waiting <<<"$(without "$name" "${waiting[@]}")"
    done
    return_batch
  done
}

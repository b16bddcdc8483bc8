# maxUnavailable. A pool's node counts against it while it is offline, down or cordoned, whoever caused that.
# A worker that is about to drain itself does the same count as the steps on a control-plane member.

# While no node at all is Ready, the cluster is waiting for the user's own pod network, and no node is at fault.
is_up() { is_ready "$1" || { lacks_pod_network "$1" && [[ $SOME_NODE_IS_READY == no ]]; }; }
is_cordoned() { [[ ${NODE[$1/cordoned]:-} == true ]]; }
is_cordoned_by_us() { is_cordoned "$1" && [[ -n ${NODE[$1/cordon-note]} ]]; }

# Sets WHY_UNAVAILABLE. A node that has never been in service takes nothing away.
is_unavailable() {
  if has "$1" "${OFFLINE[@]}"; then
    WHY_UNAVAILABLE=offline
  elif ! has_been_in_service "$1"; then
    return 1
  elif is_cordoned "$1"; then
    WHY_UNAVAILABLE=cordoned
  else
    WHY_UNAVAILABLE=down
    ! is_up "$1"
  fi
}

# count_unavailable [NAME...] sets UNAVAILABLE to the pool's unavailable nodes but for the named, and ROOM to how many more may be.
count_unavailable() {
  local name
  UNAVAILABLE=()
  for name in "${!OWNED[@]}" "${OFFLINE[@]}"; do
    if is_unavailable "$name" && ! has "$name" "$@" "${UNAVAILABLE[@]}"; then UNAVAILABLE+=("$name"); fi
  done
  ROOM=$((MAX_UNAVAILABLE - ${#UNAVAILABLE[@]}))
}

# As "w1 (down), w2 (cordoned)".
describe_unavailable() {
  local name text=""
  for name in $(printf '%s\n' "${UNAVAILABLE[@]}" | sort); do
    if is_unavailable "$name"; then text+=", $name ($WHY_UNAVAILABLE)"; fi
  done
  echo "${text#, }"
}

# no_room_message WHO
no_room_message() {
  echo "$1 would have to be drained, but $(describe_unavailable) uses up maxUnavailable, which is $MAX_UNAVAILABLE. Bring back, uncordon or remove from nodes what is unavailable, or raise maxUnavailable."
}

# A kubelet may read only its own Node. While a pool rolls, kubelets may list the Nodes and read that pool's ledger too.
let_workers_count() {
  local name rbac='"apiVersion":"rbac.authorization.k8s.io/v1"'
  name=$(ledger_name)
  {
    printf '{%s,"kind":"ClusterRole","metadata":{"name":"%s"},"rules":[{"apiGroups":[""],"resources":["nodes"],"verbs":["list"]},' "$rbac" "$name"
    printf '{"apiGroups":[""],"resources":["configmaps"],"resourceNames":["%s"],"verbs":["list"]}]}\n' "$name"
    printf '{%s,"kind":"ClusterRoleBinding","metadata":{"name":"%s"},"subjects":[{"kind":"Group","name":"system:nodes"}],' "$rbac" "$name"
    printf '"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"%s"}}\n' "$name"
  } >"$WORK/counting.json"
  apply_objects "$WORK/counting.json"
}

stop_workers_counting() {
  [[ -n ${LEDGER[max-unavailable]:-} ]] || return 0
  kube delete clusterrolebinding,clusterrole "$(ledger_name)" --ignore-not-found
  LEDGER["max-unavailable"]="" LEDGER["offline"]=""
}

# Brings the listed Nodes to what the program describes, and waits until they are ready for work.

all_registered() {
  local name
  read_nodes || return
  for name in "${NODES[@]}"; do has_node "$name" || return; done
}

require_nodes() {
  local name
  within 20 all_registered && return
  for name in "${NODES[@]}"; do
    has_node "$name" || problem "the node is listed but not in the cluster. Give the component a new reconcile and run pulumi up to join it again." "$name"
  done
  stop_on_problems
}

# Other controllers share the list of taints, so ours are added and removed one by one. Each is key=value:effect.
plan_taints() {
  local name=$1 taint wanted changes=() kept=()
  for wanted in ${TAINTS_OF[$name]}; do
    kept+=("${wanted%%=*}:${wanted##*:}")
    has "$wanted" "${NODE[$name/taints]}" || changes+=("$wanted")
  done
  for taint in ${ENTRY[$name/taints]}; do
    if has "$taint" "${NODE[$name/taints]}" && ! has "${taint%%=*}:${taint##*:}" "${kept[@]}" && ! has "${taint%%=*}:${taint##*:}-" "${changes[@]}"; then
      changes+=("${taint%%=*}:${taint##*:}-")
    fi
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

revoke_tokens() {
  local name
  for name in "${NODES[@]}"; do ENTRY["$name/token"]=${ENTRY[$name/token]#+}; done
  save_ledger
  [[ $ROLE != worker ]] || kube delete --raw "/api/v1/namespaces/kube-system/secrets?labelSelector=pulumi-kubeadm/token=$(ledger_name)" >/dev/null
}

# Without our pod network a node may be waiting for the user's, which may be waiting for this step.
is_unwired() { [[ $OUR_NETWORK == no ]] && lacks_pod_network "$1"; }
is_healthy() { is_ready "$1" || is_unwired "$1"; }

# Leaves in WAITING the nodes for which TEST is false.
narrow() {
  local name rest=()
  for name in "${WAITING[@]}"; do "$1" "$name" || rest+=("$name"); done
  WAITING=("${rest[@]}")
  ((${#WAITING[@]} == 0))
}

nodes_are_healthy() { safe_point && read_nodes && narrow is_healthy; }

runs_daemons() {
  local daemon
  for daemon in $DAEMONS; do has "$daemon/$1/True" "$DAEMON_PODS" || return; done
}

# A pod that crashes is Ready for a moment after each start, so one that has restarted must have run for ten seconds.
daemons_are_running() {
  local pods pod restarts started long_enough
  safe_point
  long_enough=$(date -ud '10 seconds ago' +%FT%TZ)
  pods=$(kube get pods -n kube-system -l 'k8s-app in (kube-proxy,pulumi-kubeadm-flannel)' -o \
    'jsonpath={range .items[*]}{.metadata.labels.k8s-app}/{.spec.nodeName}/{.status.conditions[?(@.type=="Ready")].status} {.status.containerStatuses[0].restartCount} {.status.containerStatuses[0].state.running.startedAt}{"\n"}{end}') || return
  DAEMON_PODS=""
  while read -r pod restarts started; do
    if [[ $restarts == 0 || ${started:-never} < $long_enough ]]; then DAEMON_PODS+=" $pod"; fi
  done <<<"$pods"
  narrow runs_daemons
}

has_serving_certificate() { has "$1" "$SERVING"; }

# shellcheck disable=SC2016
kubelets_serve() {
  local name
  safe_point
  approve_serving_requests || return
  SERVING=$(for name in "${WAITING[@]}"; do echo "$name" "https://$(url_host "${ADDRESS_OF[$name]}"):10250/healthz"; done |
    xargs -n 2 -P 32 sh -c 'if curl -sS -m "$1" --cacert "$0" -o /dev/null "$3"; then echo "$2"; fi' "$PKI/ca.crt" "$(scaled 3)" | xargs)
  narrow has_serving_certificate
}

is_available() { is_ready "$1" && { ((MIN_READY_SECONDS == 0)) || (($(seconds_ready "$1") >= MIN_READY_SECONDS)); }; }
is_available_or_unwired() { is_available "$1" || is_unwired "$1"; }
nodes_are_available() { read_nodes && narrow is_available_or_unwired; }

# await_nodes SECONDS WHAT ADVICE TEST waits only for the nodes that this run has touched.
await_nodes() {
  local name
  WAITING=("${TOUCHED[@]}")
  if ((${#WAITING[@]} == 0)) || "$4" 2>/dev/null; then return; fi
  wait_for "$1" "${WAITING[*]:0:5} $2" "$4" && return
  kube_once get pods -n kube-system --field-selector "spec.nodeName=${WAITING[0]}" || true
  for name in "${WAITING[@]}"; do problem "gave up after $(scaled "$1") s waiting for it $2 (${NODE[$name/message]:-no status}). $3" "$name"; done
  cp "$WORK/problems" "$WORK/failure"
  exit 1
}

await_service() {
  read_daemons
  OUR_NETWORK=no
  if has pulumi-kubeadm-flannel "$DAEMONS"; then OUR_NETWORK=yes; fi
  if [[ $ROLE != worker ]] && dns_can_spread; then update_dns; fi
  await_nodes 300 "to be Ready" "See journalctl -u kubelet there." nodes_are_healthy
  [[ $ROLE == worker ]] || update_dns
  [[ $SIGN_KUBELET_CERTIFICATES == no ]] ||
    await_nodes 180 "to serve with a signed certificate" "Check that the control plane reaches its port 10250, and see kubectl get csr." kubelets_serve
  await_nodes 300 "to run kube-proxy and the pod network" "See the logs of those pods in kube-system." daemons_are_running
  await_nodes $((300 + MIN_READY_SECONDS)) "to stay Ready for $MIN_READY_SECONDS s" "See journalctl -u kubelet there." nodes_are_available
}

require_working_network() {
  local name text
  ! is_waived PodNetwork || return 0
  # For a witness of another component.
  PAUSE_IMAGE=$(sed -n 's/^declare -- PAUSE_IMAGE="\(.*\)"$/\1/p' "$STATE/staged/${MARKER[name]}/node.sh")
  prove_network "${TOUCHED[@]}"
  while read -r name text; do failed PodNetwork "$text" "$name"; done <"$WORK/faults"
  stop_on_problems
  report_doubts
}

report_nodes() {
  local name available
  read_nodes
  for name in "${NODES[@]}" "${OFFLINE[@]}"; do
    has_node "$name" && [[ -n ${OWNED[$name]:-} ]] || continue
    available=no
    if is_available "$name"; then available=yes; fi
    report node "$name ${NODE[$name/uid]} ${ENTRY[$name/address]} v${NODE[$name/version]} ${NODE[$name/ready]} $available ${NODE[$name/provider]}"
    is_healthy "$name" || has "$name" "${OFFLINE[@]}" || report unhealthy "$name"
  done
}

# Every `converge` has succeeded by now, so a cordon of ours is left from a run that was cut off.
lift_our_cordons() {
  local name
  for name in "${NODES[@]}"; do [[ -z ${NODE[$name/cordon-note]} ]] || uncordon "$name"; done
}

step_settle() {
  local name
  begin_on_cluster settle
  say "settling $COMPONENT"
  open_ledger
  PROBE_SET=$(ledger_name)
  require_nodes
  check_provider_ids
  stop_on_problems
  TOUCHED=()
  for name in "${NODES[@]}"; do [[ ${ENTRY[$name/stamp]} == "${STAMP_OF[$name]}" ]] || TOUCHED+=("$name"); done
  update_nodes
  lift_our_cordons
  stop_workers_counting
  revoke_tokens
  [[ $ROLE == worker ]] || update_node_add_ons
  await_service
  [[ $ROLE == worker ]] || finish_control_plane
  require_working_network
  for name in "${NODES[@]}"; do ENTRY["$name/stamp"]=${STAMP_OF[$name]}; done
  save_ledger
  report_nodes
  for name in $(unlisted); do report leaving "$name"; done
  report_nonces
}

# Waits until the nodes that this run has touched are ready for work.

# Without our pod network a node may be waiting for the user's, which may be waiting for this step.
awaits_users_pod_network() { ! cluster_has_our_pod_network && lacks_pod_network "$1"; }

is_healthy() { is_ready "$1" || awaits_users_pod_network "$1"; }

# all_waiting_nodes TEST is true if the test holds for all in WAITING. It leaves there those for which it does not.
all_waiting_nodes() {
  local name rest=()
  for name in "${WAITING[@]}"; do "$1" "$name" || rest+=("$name"); done
  WAITING=("${rest[@]}")
  ((${#WAITING[@]} == 0))
}

nodes_are_healthy() { safe_point && read_nodes && all_waiting_nodes is_healthy; }

runs_daemons() {
  local daemon
  for daemon in $DAEMONS; do has "$daemon/$1/True" "$DAEMON_PODS" || return; done
}

# A pod that crashes is Ready for a moment after each start, so one that has restarted must have run for ten seconds.
daemons_are_running() {
  local pods pod restarts started long_enough
  safe_point
  # With -u, the `date` of Rust's coreutils reads a time wrongly on a machine that is not in UTC.
  long_enough=$(TZ=UTC0 date -d '10 seconds ago' +%FT%TZ)
  pods=$(kube get pods -n kube-system -l "$DAEMON_SELECTOR" -o \
    'jsonpath={range .items[*]}{.metadata.labels.k8s-app}/{.spec.nodeName}/{.status.conditions[?(@.type=="Ready")].status} {.status.containerStatuses[0].restartCount} {.status.containerStatuses[0].state.running.startedAt}{"\n"}{end}') || return
  DAEMON_PODS=""
  while read -r pod restarts started; do
    if [[ $restarts == 0 || ${started:-never} < $long_enough ]]; then DAEMON_PODS+=" $pod"; fi
  done <<<"$pods"
  all_waiting_nodes runs_daemons
}

has_serving_certificate() { has "$1" "$SERVING"; }

# shellcheck disable=SC2016
kubelets_serve() {
  local name
  safe_point
  approve_serving_requests || return
  SERVING=$(for name in "${WAITING[@]}"; do echo "$name" "https://$(url_host "${ADDRESS_OF[$name]}"):10250/healthz"; done |
    xargs -n 2 -P 32 sh -c 'if curl -sS -m "$1" --cacert "$0" -o /dev/null "$3"; then echo "$2"; fi' "$PKI/ca.crt" "$(scaled 3)" | xargs)
  all_waiting_nodes has_serving_certificate
}

is_available() { is_ready "$1" && { ((MIN_READY_SECONDS == 0)) || (($(seconds_ready "$1") >= MIN_READY_SECONDS)); }; }

is_available_or_awaits_network() { is_available "$1" || awaits_users_pod_network "$1"; }

nodes_are_available() { read_nodes && all_waiting_nodes is_available_or_awaits_network; }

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
  role_before_nodes_are_ready
  await_nodes 300 "to be Ready" "See journalctl -u kubelet there." nodes_are_healthy
  role_once_nodes_are_ready
  [[ $SIGN_KUBELET_CERTIFICATES == no ]] ||
    await_nodes 180 "to serve with a signed certificate" "Check that the control plane reaches its port 10250, and see kubectl get csr." kubelets_serve
  await_nodes 300 "to run kube-proxy and the pod network" "See the logs of those pods in kube-system." daemons_are_running
  await_nodes $((300 + MIN_READY_SECONDS)) "to stay Ready for $MIN_READY_SECONDS s" "See journalctl -u kubelet there." nodes_are_available
}

# Proves that pods on some nodes can use cluster DNS and reach another node. The nodes form a ring in which each asks the
# next, so the work grows in step with their number. A check is "peer/NODE" or "dns/NODE".

CHECKS_AT_ONCE=16
declare -gA NEXT_IN_RING=()

# A node that waits for the user's pod network or cloud controller cannot run pods yet.
can_be_proved() { is_ready "$1" && [[ ${NODE[$1/taints]} != *node.cloudprovider.kubernetes.io/uninitialized* ]]; }
can_be_witness() { can_be_proved "$1" && ! is_cordoned "$1"; }

# choose_witness NODE... prints another node, which was in service before this run. Those of other components
# count only for a node that would be alone, since their faults are for their own runs to mend.
choose_witness() {
  local name candidates=("$NODE_NAME" "${NODES[@]}")
  (($# > 1)) || candidates+=("${!OTHER_IN_SERVICE[@]}")
  for name in "${candidates[@]}"; do
    if ! has "$name" "$@" && can_be_witness "$name"; then echo "$name" && return; fi
  done
}

# The server redirects /index.html to the same query, so the padding fills packets in both directions.
reaches_pod() { fetch_from "$1" "http://$(url_host "$2"):$PROBE_PORT" "/index.html?${3:-}"; }
reaches_pod_fully() { reaches_pod "$1" "$2" "$(printf '%08000d' 0)"; }

# The addresses of the next probe in the ring, in each family that both have.
next_addresses() {
  local addresses=${PROBE[${NEXT_IN_RING[$1]}/address]}
  if [[ ${PROBE[$1/address]} == *" "* ]]; then echo "$addresses"; else echo "${addresses%% *}"; fi
}

check_peer() {
  local address
  for address in $(next_addresses "$1"); do reaches_pod_fully "$1" "$address" || return; done
}

# The API server turns plain HTTP away, and that answer shows that it was found.
reaches_api_as() {
  local answer
  answer=$(fetch_from "$1" "http://$2:443" /) || [[ $answer == *"Error from server (BadRequest)"*"exit code"* ]] || { echo "$answer" && return 1; }
}
check_dns() { reaches_api_as "$1" kubernetes.default.svc; }

# Each check that fails leaves what it printed in a file.
run_check() { if check_passes "$1" >"$WORK/$1"; then rm "$WORK/$1"; fi; }
check_passes() { if [[ $1 == dns/* ]]; then check_dns "${1#*/}"; else check_peer "${1#*/}"; fi; }

# Runs CHECKS, and leaves in it those that failed.
checks_pass() {
  local check jobs=() rest=()
  for check in "${CHECKS[@]}"; do
    if ((${#jobs[@]} == CHECKS_AT_ONCE)); then
      wait "${jobs[0]}" || true
      jobs=("${jobs[@]:1}")
    fi
    run_check "$check" &
    jobs+=($!)
  done
  ((${#jobs[@]} == 0)) || wait "${jobs[@]}" || true
  safe_point
  for check in "${CHECKS[@]}"; do [[ ! -e $WORK/$check ]] || rest+=("$check"); done
  CHECKS=("${rest[@]}")
  ((${#CHECKS[@]} == 0))
}

# Sets DNS_NODES to where cluster DNS has pods, and DNS_IS_READY.
read_dns_pods() {
  local rows
  rows=$(kube get pods -n kube-system -l k8s-app=kube-dns -o \
    'jsonpath={range .items[*]}{.spec.nodeName}|{.status.conditions[?(@.type=="Ready")].status}{"\n"}{end}')
  DNS_NODES=$(cut -d'|' -f1 <<<"$rows" | sort -u | xargs)
  DNS_IS_READY=no
  [[ $rows != *"|True"* ]] || DNS_IS_READY=yes
}

# It may have no node that takes it yet, or be waiting for the user's stand-in for kube-proxy.
dns_should_answer() {
  read_dns_pods
  [[ $DNS_IS_READY == yes ]] || { [[ -n $DNS_NODES ]] && has kube-proxy "$DAEMONS"; }
}

# form_ring WITNESS NODE... sets RING to those whose probes run.
form_ring() {
  local name index
  RING=()
  for name in "${@:2}" $1; do
    if probe_is "$name" Running; then
      RING+=("$name")
    elif probe_is "$name" Pending && [[ $name != "$1" ]]; then
      fault "$name" "a pod does not start there. $(last_probe_event "$name") See journalctl -u kubelet there."
    else
      doubt "$name was left out of the network proof, because it does not run the pod for it. ${PROBE[$name/message]:-}"
    fi
  done
  for index in "${!RING[@]}"; do NEXT_IN_RING[${RING[index]}]=${RING[(index + 1) % ${#RING[@]}]}; done
}

# plan_checks WITNESS. Those between nodes come first, since their failure explains one of DNS.
plan_checks() {
  local name
  CHECKS=()
  mkdir -p "$WORK"/{peer,dns}
  for name in "${RING[@]}"; do
    if [[ $name != "$1" ]] && ((${#RING[@]} > 1)); then CHECKS+=("peer/$name"); fi
  done
  dns_should_answer || return 0
  for name in "${RING[@]}"; do [[ $name == "$1" ]] || CHECKS+=("dns/$name"); done
}

# run_probes WITNESS NODE...
run_probes() {
  # shellcheck disable=SC2086
  start_probes "${@:2}" $1 || return 0
  within $((120 + $#)) probes_have_started "${@:2}" || true
  [[ -z $1 ]] || within 20 probes_have_started "$1" || true
  form_ring "$@"
  plan_checks "$1"
  if within 15 checks_pass; then return; fi
  set_aside_forbidden_checks
  ((${#CHECKS[@]})) || return 0
  wait_for 75 "pods on ${CHECKS[0]#*/} to reach other nodes and cluster DNS" checks_pass || explain_checks
}

# prove_network NODE... leaves lines in $WORK/faults and $WORK/doubts. PROBE_SET names the probes of this caller.
prove_network() {
  local name nodes=()
  : >"$WORK/faults"
  for name in "$@"; do
    if can_be_proved "$name"; then nodes+=("$name"); fi
  done
  ((${#nodes[@]})) || return 0
  say "proving the pod network and cluster DNS on ${nodes[*]:0:5}${nodes[5]:+ and more}"
  let_pod_network_start "${nodes[@]}"
  UNDO=remove_probes
  run_probes "$(choose_witness "${nodes[@]}")" "${nodes[@]}"
  UNDO=true
  remove_probes
}

# On the nodes of every component. It sets NETWORK_FAULT to the first fault.
prove_whole_network() {
  local PROBE_SET=backend
  if is_waived PodNetwork; then return; fi
  prove_network "${NODES[@]}" "${!OTHER_IN_SERVICE[@]}"
  NETWORK_FAULT=$(sed -n '1s/ /: /p' "$WORK/faults")
  [[ -z $NETWORK_FAULT ]]
}

report_doubts() { [[ ! -e $WORK/doubts ]] || head -n 5 "$WORK/doubts" | report_lines doubt; }

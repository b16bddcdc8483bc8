# Proves that pods on some nodes can use cluster DNS and reach another node. The nodes form a ring in which each asks the
# next, so the work grows in step with their number. A check is "peer/NODE" or "dns/NODE".

CHECKS_AT_ONCE=16
FAULTS_TO_EXPLAIN=5
declare -gA NEXT_IN_RING=()

# fault NODE TEXT
fault() { echo "$1 $2" >>"$WORK/faults"; }

# A node that waits for the user's pod network or cloud controller cannot run pods yet.
can_be_proved() { is_ready "$1" && [[ ${NODE[$1/taints]} != *node.cloudprovider.kubernetes.io/uninitialized* ]]; }

# choose_witness NODE... prints another node, which was in service before this run. Those of other components
# count only for a node that would be alone, since their faults are for their own runs to mend.
choose_witness() {
  local name candidates=("$NODE_NAME" "${NODES[@]}")
  (($# > 1)) || candidates+=("${!OTHER_IN_SERVICE[@]}")
  for name in "${candidates[@]}"; do
    if ! has "$name" "$@" && can_be_proved "$name" && ! is_cordoned "$name"; then echo "$name" && return; fi
  done
}

# The server redirects /index.html to the same query, so the padding fills packets in both directions.
reaches_next() { fetch_from "$1" "http://${PROBE[${NEXT_IN_RING[$1]}/address]}:$PROBE_PORT" "/index.html?${2:-}"; }
check_peer() { reaches_next "$1" "$(printf '%08000d' 0)"; }

# The API server turns plain HTTP away, and that answer shows that it was found.
reaches_api_as() {
  local answer
  answer=$(fetch_from "$1" "http://$2:443" /) || [[ $answer == *"Error from server (BadRequest)"*"exit code"* ]] || { echo "$answer" && return 1; }
}
check_dns() { reaches_api_as "$1" kubernetes.default.svc; }

# Each check that fails leaves what it printed in a file.
run_check() { if "check_${1%/*}" "${1#*/}" >"$WORK/$1"; then rm "$WORK/$1"; fi; }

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

# Our own policy cannot outweigh those of a pod network's own kinds, nor open the way into CoreDNS.
policies_may_forbid() {
  local kinds
  kinds=$(kube_once api-resources -o name | grep networkpolicies) || true
  [[ $1 == dns ]] || kinds=$(grep -vxF networkpolicies.networking.k8s.io <<<"$kinds") || true
  [[ -n $kinds && -n $(kube get "${kinds//$'\n'/,}" -n kube-system -l "!$PROBE_LABEL" -o name) ]]
}

# Takes the checks whose failure would prove nothing out of CHECKS.
set_aside_forbidden_checks() {
  local kind check rest what
  for kind in peer dns; do
    [[ " ${CHECKS[*]}" == *" $kind/"* ]] && policies_may_forbid "$kind" || continue
    what="Traffic between nodes"
    [[ $kind == peer ]] || what="Cluster DNS"
    doubt "$what was not proved: it failed from kube-system, where the cluster's network policies may forbid it."
    rest=()
    for check in "${CHECKS[@]}"; do [[ $check == "$kind"/* ]] || rest+=("$check"); done
    CHECKS=("${rest[@]}")
  done
}

explain_peer() {
  local next=${NEXT_IN_RING[$1]} between
  between="between ${NODE[$1/address]} and ${NODE[$next/address]}"
  if reaches_next "$1"; then
    fault "$1" "a pod there reaches one on $next with small packets, but not with full-sized ones. The network $between probably carries less than the MTU of their interfaces. Lower that MTU on every node, and reboot them."
  elif has pulumi-kubeadm-flannel "$DAEMONS"; then
    fault "$1" "a pod there cannot reach one on $next. Probably a firewall or security group drops UDP port 8472 $between, or one of the two does not forward pods' traffic."
  else
    fault "$1" "a pod there cannot reach one on $next. Probably a firewall or security group drops the pod network's traffic $between. See also the logs of its pods on both."
  fi
}

explain_dns() {
  local cause service
  read_dns_pods
  service=$(kube get service -n default kubernetes -o 'jsonpath={.spec.clusterIP}')
  if ! reaches_api_as "$1" "$service"; then
    cause="It does not reach the API's Service at $service either. See the log of kube-proxy, or of what stands in for it, on that node, and check that its firewall lets pods through to port 6443."
  elif [[ $DNS_IS_READY == no ]]; then
    cause="No CoreDNS pod is Ready. See: kubectl -n kube-system logs -l k8s-app=kube-dns"
  else
    cause="CoreDNS runs on $DNS_NODES. Check that pods' traffic to port 53 gets there, and see: kubectl -n kube-system logs -l k8s-app=kube-dns"
  fi
  fault "$1" "a pod there gets no answer from cluster DNS. $cause"
}

# A pool's cure comes after the control plane's `settle`, which must therefore not fail for what lies with a pool.
are_in_pools() {
  local name
  [[ $ROLE != worker && $PROBE_SET != status ]] && (($#)) || return
  for name in "$@"; do [[ -n ${OTHER_OWNER[$name]:-} ]] || return; done
}

dns_runs_in_pools() {
  read_dns_pods
  # shellcheck disable=SC2086
  are_in_pools $DNS_NODES
}

may_lie_with_pool() { if [[ $1 == dns/* ]]; then dns_runs_in_pools; else are_in_pools "${NEXT_IN_RING[${1#*/}]}"; fi; }

explain_checks() {
  local check name explained=() more=()
  read_probes
  for check in "${CHECKS[@]}"; do
    name=${check#*/}
    echo "$check: $(cut -c1-300 "$WORK/$check")"
    if ! grep -q "exit code" "$WORK/$check" || ! probe_is "$name" Running || ! probe_is "${NEXT_IN_RING[$name]}" Running; then
      doubt "The network of $name was not proved, because no command could be run in its pod: $(sed -n 1p "$WORK/$check" | cut -c1-300)"
    elif may_lie_with_pool "$check"; then
      doubt "The network of $name was not proved: a request from a pod there to a pool's node failed. If the pool's run does not mend that, see: npx pulumi-kubeadm status --network"
    elif has "$name" "${explained[@]}" "${more[@]}"; then
      continue
    elif ((${#explained[@]} < FAULTS_TO_EXPLAIN)); then
      explained+=("$name")
      "explain_${check%/*}" "$name"
    else
      more+=("$name")
    fi
  done
  ((${#more[@]} == 0)) || fault "${more[0]}" "the proof failed on these nodes too: ${more[*]}."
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
  touch "$WORK"/{faults,doubts}
  for name in "$@"; do ! can_be_proved "$name" || nodes+=("$name"); done
  ((${#nodes[@]})) || return 0
  say "proving the pod network and cluster DNS on ${nodes[*]:0:5}${nodes[5]:+ and more}"
  UNDO=remove_probes
  run_probes "$(choose_witness "${nodes[@]}")" "${nodes[@]}"
  UNDO=true
  remove_probes
}

report_doubts() { sed -n '1,5s/^/doubt=/p' "$WORK/doubts" >&4; }

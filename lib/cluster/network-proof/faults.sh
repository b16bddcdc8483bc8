# Says why a check of the network proof failed, or that its failure proves nothing.

FAULTS_TO_EXPLAIN=5

# fault NODE TEXT
fault() { echo "$1 $2" >>"$WORK/faults"; }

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
  local next=${NEXT_IN_RING[$1]} target second family="" here there
  read -r target second <<<"$(next_addresses "$1")"
  here=${NODE[$1/address]%% *} there=${NODE[$next/address]%% *}
  if [[ -n $second ]] && reaches_pod_fully "$1" "$target"; then
    target=$second family=" over IPv6" here=${NODE[$1/address]##* } there=${NODE[$next/address]##* }
  fi
  if reaches_pod "$1" "$target"; then
    fault "$1" "a pod there reaches one on $next$family with small packets, but not with full-sized ones. The network between $here and $there probably carries less than the MTU of their interfaces. Lower that MTU on every node, and reboot them. With our flannel, you can set flannel.mtu instead."
  else
    fault "$1" "a pod there cannot reach one on $next$family. $(why_pods_cannot_meet "$here" "$there")"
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

is_control_planes_proof() { [[ $ROLE != worker && $PROBE_SET != @(status|backend) ]]; }

# A pool's cure comes after the control plane's `settle`, which must therefore not fail for what lies with a pool.
are_in_pools() {
  local name
  is_control_planes_proof && (($#)) || return
  for name in "$@"; do [[ -n ${OTHER_OWNER[$name]:-} ]] || return; done
}

dns_runs_in_pools() {
  read_dns_pods
  # shellcheck disable=SC2086
  are_in_pools $DNS_NODES
}

may_lie_with_pool() { if [[ $1 == dns/* ]]; then dns_runs_in_pools; else are_in_pools "${NEXT_IN_RING[${1#*/}]}"; fi; }

# Both probes still run, and the error is their client's, not one from the way to it.
check_reached_its_pods() {
  grep -q "exit code" "$WORK/$1" && probe_is "${1#*/}" Running && probe_is "${NEXT_IN_RING[${1#*/}]}" Running
}

explain_checks() {
  local check name explained=() more=()
  read_probes
  for check in "${CHECKS[@]}"; do
    name=${check#*/}
    echo "$check: $(cut -c1-300 "$WORK/$check")"
    if ! check_reached_its_pods "$check"; then
      doubt "The network of $name was not proved, because no command could be run in its pod: $(sed -n 1p "$WORK/$check" | cut -c1-300)"
    elif may_lie_with_pool "$check"; then
      doubt "The network of $name was not proved: a request from a pod there to a pool's node failed. If the pool's run does not mend that, see: npx pulumi-kubeadm status --network"
    elif has "$name" "${explained[@]}" "${more[@]}"; then
      continue
    elif ((${#explained[@]} < FAULTS_TO_EXPLAIN)); then
      explained+=("$name")
      if [[ $check == dns/* ]]; then explain_dns "$name"; else explain_peer "$name"; fi
    else
      more+=("$name")
    fi
  done
  ((${#more[@]} == 0)) || fault "${more[0]}" "the proof failed on these nodes too: ${more[*]}."
}

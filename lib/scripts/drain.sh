# Draining with nothing but evictions and pod lists, which a kubelet's own credentials allow.

CORDON_NOTE=pulumi-kubeadm/cordoned

# cordon NODE [NOTE]. A cordon that is already there is somebody else's, and outlasts ours.
# The note is "removal" where the node is leaving, so that a run which lists it again knows to lift the cordon.
cordon() {
  local cordoned
  cordoned=$(kube get node "$1" -o 'jsonpath={.spec.unschedulable}')
  [[ $cordoned == true ]] ||
    kube patch node "$1" -p "{\"metadata\":{\"annotations\":{\"$CORDON_NOTE\":\"${2:-true}\"}},\"spec\":{\"unschedulable\":true}}"
}

uncordon() {
  local ours
  ours=$(kube get node "$1" -o "jsonpath={.metadata.annotations.$CORDON_NOTE}")
  [[ -z $ours ]] ||
    kube patch node "$1" -p "{\"metadata\":{\"annotations\":{\"$CORDON_NOTE\":null}},\"spec\":{\"unschedulable\":null}}"
}

# Prints "namespace/name" and, if it is already leaving, since when, for each pod that is neither a daemon nor static.
movable_pods() {
  local row='{.metadata.ownerReferences[?(@.controller==true)].kind}|{.metadata.namespace}/{.metadata.name} {.metadata.deletionTimestamp}'
  kube get pods -A --field-selector "spec.nodeName=$1,status.phase!=Succeeded,status.phase!=Failed" \
    -o "jsonpath={range .items[*]}$row{\"\\n\"}{end}" | sed -E '/^(DaemonSet|Node)\|/d; s/^[^|]*\|//'
}

evict() {
  printf '{"apiVersion":"policy/v1","kind":"Eviction","metadata":{"namespace":"%s","name":"%s"}}' "${1%/*}" "${1#*/}" |
    kube_once create --raw "/api/v1/namespaces/${1%/*}/pods/${1#*/}/eviction" -f - 2>&1
}

is_silent() { [[ $(kube get node "$1" -o 'jsonpath={.status.conditions[?(@.type=="Ready")].status}') == Unknown ]]; }

# Asks each remaining pod to leave, and sets BLOCKERS to why they have not.
evict_all() {
  local pods pod leaving answer
  BLOCKERS=""
  pods=$(movable_pods "$1") || { BLOCKERS="its pods cannot be listed" && return; }
  while read -r pod leaving; do
    [[ -n $pod ]] || continue
    if [[ -n $leaving ]] || answer=$(evict "$pod"); then
      BLOCKERS+=", $pod is still stopping"
    elif [[ $answer == *[Dd]isruption*[Bb]udget* || $answer == *TooManyRequests* ]]; then
      BLOCKERS+=", $pod is held by its disruption budget"
    else
      BLOCKERS+=", $pod cannot be evicted (${answer:0:200})"
    fi
  done <<<"$pods"
  BLOCKERS=${BLOCKERS#, }
}

delete_all() {
  local pods pod
  pods=$(movable_pods "$1" | cut -d' ' -f1)
  for pod in $pods; do
    kube_once delete pod -n "${pod%/*}" "${pod#*/}" --grace-period=30 --wait=false || true
  done
  within 45 has_no_movable_pods "$1" || true
}

has_no_movable_pods() {
  local pods
  pods=$(movable_pods "$1") && [[ -z $pods ]]
}

# Once a later run has taken over the ledger, the cordon may be that run's.
may_lift_cordon() { [[ ! -v LEDGER_TURN ]] || ! ledger_has_passed_on; }

stop_drain_if_run_is_over() {
  run_is_over || return 0
  if may_lift_cordon; then uncordon "$1"; fi
  stop_step
}

# drain NODE [NOTE], within DRAIN_TIMEOUT. A node that falls silent cannot confirm that its pods stopped, and is not waited for.
drain() {
  local node=$1 end=$((SECONDS + DRAIN_TIMEOUT)) said=""
  say "draining $node, for up to $DRAIN_TIMEOUT s"
  safe_point
  cordon "$node" "${2:-true}"
  while evict_all "$node"; [[ -n $BLOCKERS ]] && ! is_silent "$node"; do
    if ((SECONDS >= end)); then
      [[ $DRAIN_FORCE == yes ]] || give_up_drain "$node"
      say "deleting the pods that did not leave $node"
      delete_all "$node"
      return
    fi
    [[ $BLOCKERS == "$said" ]] || say "draining $node: ${BLOCKERS:0:200}"
    said=$BLOCKERS
    sleep 1
    stop_drain_if_run_is_over "$node"
  done
  stop_drain_if_run_is_over "$node"
}

give_up_drain() {
  uncordon "$1"
  die "the drain timed out after $DRAIN_TIMEOUT s: $BLOCKERS. Our cordon was lifted and the node is still a member. Let the pods go, raise drain.timeoutSeconds or set drain.force." "$1"
}

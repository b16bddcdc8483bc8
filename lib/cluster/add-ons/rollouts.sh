# Proves that an add-on's new pods stay up, and puts the old ones back if they do not.

# field_of OBJECT JSONPATH, in kube-system. It is empty if there is no such object.
field_of() { kube get -n kube-system "$1" --ignore-not-found -o "jsonpath=$2"; }

# remember_add_on KIND/NAME. Each add-on has its settings in a ConfigMap of the same name.
remember_add_on() {
  field_of "$1" '{.spec.template}' >"$WORK/old-template"
  field_of "configmap/${1#*/}" '{.data}' >"$WORK/old-settings"
}

add_on_existed() { [[ -s $WORK/old-template ]]; }
add_on_has_new_pods() { [[ $(field_of "$1" '{.spec.template}') != "$(<"$WORK/old-template")" ]]; }

# restart_with_settings KIND/NAME, for pods that read their ConfigMap once. They carry its digest.
restart_with_settings() {
  local digest
  digest=$(field_of "configmap/${1#*/}" '{.data}' | sha256sum | cut -c1-16)
  kube patch -n kube-system "$1" -p "{\"spec\":{\"template\":{\"metadata\":{\"annotations\":{\"pulumi-kubeadm/settings\":\"$digest\"}}}}}"
}

# replace_field OBJECT PATH FILE
replace_field() {
  [[ ! -s $3 ]] || kube patch -n kube-system "$1" --type json -p "[{\"op\":\"replace\",\"path\":\"$2\",\"value\":$(<"$3")}]"
}

put_back_add_on() {
  replace_field "configmap/${1#*/}" /data "$WORK/old-settings"
  replace_field "$1" /spec/template "$WORK/old-template"
}

# why_pods_fail SELECTOR prints what keeps them from starting, and the ends of their logs.
why_pods_fail() {
  {
    kube_once get pods -n kube-system -l "$1" -o \
      'jsonpath={range .items[*]}{.status.conditions[?(@.reason=="Unschedulable")].message}{..state.waiting.message}{"\n"}{end}' | grep . | sed -n 1,3p
    kube_once logs -n kube-system -l "$1" --tail 4 --prefix --ignore-errors | tail -n 17
  } 2>&1 || true
}

deployment_has_rolled_out() {
  local generation seen all new available
  safe_point
  IFS='|' read -r generation seen all new available <<<"$(field_of "deployment/$1" \
    '{.metadata.generation}|{.status.observedGeneration}|{.status.replicas}|{.status.updatedReplicas}|{.status.availableReplicas}')"
  [[ $seen == "$generation" && $new == "$all" && $available == [1-9]* ]]
}

# prove_add_on KIND/NAME K8S_APP PROOF puts back what `remember_add_on` saw, unless `PROOF NAME K8S_APP` holds.
prove_add_on() {
  local name=${1#*/} evidence outcome="The change was rolled back."
  if "$3" "$name" "$2"; then return; fi
  evidence=$(why_pods_fail "k8s-app=$2")
  say "rolling back, because $name did not stay up"
  put_back_add_on "$1"
  "$3" "$name" "$2" || outcome="The change was rolled back, but its pods are still down."
  skip_log_so_far
  echo "$evidence"
  die "$name does not stay up with its new settings. $outcome" "$COMPONENT"
}

# current_revision K8S_APP prints the hash that a DaemonSet's up-to-date pods are labelled with.
current_revision() {
  kube get controllerrevisions -n kube-system -l "k8s-app=$1" --sort-by .revision \
    -o 'jsonpath={range .items[*]}{.metadata.labels.controller-revision-hash}{"\n"}{end}' | tail -n 1
}

# Our daemons use the host's network.
can_run_daemons() { is_ready "$1" || lacks_pod_network "$1"; }

# Sets NEW_PODS to a word for each new pod on a node that is up, and ROLLOUT to "done", "failing" or "going".
look_at_daemons() {
  local generation seen wanted count pods name node revision ready restarts waiting=0 old=0 some_node_is_down=no
  read -r generation seen count <<<"$(field_of "daemonset/$1" '{.metadata.generation} {.status.observedGeneration} {.status.desiredNumberScheduled}')"
  [[ $seen == "$generation" ]] && wanted=$(current_revision "$2") || return
  read_nodes || return
  for node in "${!HAS_NODE[@]}"; do can_run_daemons "$node" || some_node_is_down=yes; done
  pods=$(kube get pods -n kube-system -l "k8s-app=$2" -o \
    'jsonpath={range .items[*]}{.metadata.name}|{.spec.nodeName}|{.metadata.labels.controller-revision-hash}|{.status.conditions[?(@.type=="Ready")].status}|{.status.containerStatuses[0].restartCount}{"\n"}{end}') || return
  NEW_PODS="" ROLLOUT=going
  while IFS='|' read -r name node revision ready restarts; do
    [[ -n $node ]] || continue
    count=$((count - 1))
    can_run_daemons "$node" || continue
    if [[ $revision != "$wanted" ]]; then
      old=$((old + 1))
      [[ $node != "$NODE_NAME" ]] || OWN_OLD_POD=$name
      continue
    fi
    NEW_PODS+=" $name/$restarts"
    [[ $ready == True ]] || waiting=$((waiting + 1))
    [[ $ready == True ]] || ((${restarts:-0} < 2)) || ROLLOUT=failing
  done <<<"$pods"
  [[ $ROLLOUT == going ]] && ((waiting == 0)) || return 0
  if [[ $some_node_is_down == no ]]; then
    if ((old == 0 && count <= 0)); then ROLLOUT="done"; fi
  # A node that is down can hold a rollout up for good. Then the pod on this node stands for the rest.
  elif [[ -n $NEW_PODS ]]; then
    ROLLOUT="done"
  elif [[ -n ${OWN_OLD_POD:-} ]]; then
    kube delete pod -n kube-system "$OWN_OLD_POD" --ignore-not-found --wait=false
  fi
}

rollout_is_done() { look_at_daemons "$@" && [[ $ROLLOUT == "done" ]]; }

# A pod that crashes is Ready for a moment after each start, so the same pods must still be there ten seconds later.
daemons_stay_up() {
  local limit=$(((180 + 10 * ${#HAS_NODE[@]}) * TIMEOUT_FACTOR)) end first
  end=$((SECONDS + limit))
  say "waiting up to $limit s for the new pods of $1 to stay up"
  ROLLOUT=going
  while [[ $ROLLOUT != failing ]] && ((SECONDS < end)); do
    safe_point
    sleep 1
    rollout_is_done "$@" || continue
    first=$NEW_PODS
    sleep 10
    if rollout_is_done "$@" && [[ $NEW_PODS == "$first" ]]; then return 0; fi
  done
  [[ $ROLLOUT == failing ]] || note_limit_ran_out
  return 1
}

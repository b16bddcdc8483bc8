# kube-proxy, the pod network and CoreDNS. A change to one is kept only if its new pods stay up.

kubeadm_phase() { within 60 timeout 300 kubeadm init phase "$@" --config "$CONFIG/kubeadm.yaml"; }

# field_of OBJECT JSONPATH, in kube-system. It is empty if there is no such object.
field_of() { kube get -n kube-system "$1" --ignore-not-found -o "jsonpath=$2"; }

# The ledger holds one digest for each add-on, so that a run which changes none of them leaves them all alone.
add_on_is_due() { ! has "$1:${ADD_ON_DIGEST[$1]}" "${LEDGER[add-ons]:-}" || ! kube_once get -n kube-system "$2" >/dev/null; }

# note_add_on NAME DIGEST. The digest is 0 while a change is under way, so that whichever program comes next is applied.
note_add_on() {
  local entry entries=("$1:$2")
  for entry in ${LEDGER[add-ons]:-}; do [[ $entry == "$1":* ]] || entries+=("$entry"); done
  LEDGER["add-ons"]=${entries[*]}
  save_ledger
}

# remember_add_on KIND/NAME. Each add-on has its settings in a ConfigMap of the same name.
remember_add_on() {
  field_of "$1" '{.spec.template}' >"$WORK/old-template"
  field_of "configmap/${1#*/}" '{.data}' >"$WORK/old-settings"
}

add_on_existed() { [[ -s $WORK/old-template ]]; }

# replace_field OBJECT PATH FILE
replace_field() {
  [[ ! -s $3 ]] || kube patch -n kube-system "$1" --type json -p "[{\"op\":\"replace\",\"path\":\"$2\",\"value\":$(<"$3")}]"
}

# prove_add_on KIND/NAME K8S_APP PROOF puts back what `remember_add_on` saw, unless `PROOF NAME K8S_APP` holds.
prove_add_on() {
  local name=${1#*/} evidence outcome="The change was rolled back."
  if "$3" "$name" "$2"; then return; fi
  evidence=$(kube_once logs -n kube-system -l "k8s-app=$2" --tail 4 --prefix --ignore-errors 2>&1 | tail -n 20) || true
  say "rolling back, because $name did not stay up"
  replace_field "configmap/$name" /data "$WORK/old-settings"
  replace_field "$1" /spec/template "$WORK/old-template"
  "$3" "$name" "$2" || outcome="The change was rolled back, but its pods are still down."
  LOG_START=$(stat -c %s "$LOG")
  echo "$evidence"
  die "$name does not stay up with its new settings. $outcome" "$COMPONENT"
}

# current_revision K8S_APP prints the hash that a DaemonSet's up-to-date pods are labelled with.
current_revision() {
  kube get controllerrevisions -n kube-system -l "k8s-app=$1" --sort-by .revision \
    -o 'jsonpath={range .items[*]}{.metadata.labels.controller-revision-hash}{"\n"}{end}' | tail -n 1
}

# Sets NEW_PODS to a word for each new pod on a node that is up, and ROLLOUT to "done", "failing" or "going".
look_at_daemons() {
  local generation seen wanted count pods name node revision ready restarts waiting=0 old=0 some_node_is_down=no
  read -r generation seen count <<<"$(field_of "daemonset/$1" '{.metadata.generation} {.status.observedGeneration} {.status.desiredNumberScheduled}')"
  [[ $seen == "$generation" ]] && wanted=$(current_revision "$2") || return
  read_nodes || return
  for node in "${!HAS_NODE[@]}"; do is_up "$node" || some_node_is_down=yes; done
  pods=$(kube get pods -n kube-system -l "k8s-app=$2" -o \
    'jsonpath={range .items[*]}{.metadata.name}|{.spec.nodeName}|{.metadata.labels.controller-revision-hash}|{.status.conditions[?(@.type=="Ready")].status}|{.status.containerStatuses[0].restartCount}{"\n"}{end}') || return
  NEW_PODS="" ROLLOUT=going
  while IFS='|' read -r name node revision ready restarts; do
    count=$((count - 1))
    [[ -n $node ]] && is_up "$node" || continue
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

# A pod that crashes is Ready for a moment after each start, so the same pods must still be there ten seconds later.
daemons_stay_up() {
  local limit=$((180 + 10 * ${#HAS_NODE[@]})) end first
  end=$((SECONDS + limit))
  say "waiting up to $limit s for the new pods of $1 to stay up"
  ROLLOUT=going
  while [[ $ROLLOUT != failing ]] && ((SECONDS < end)); do
    safe_point
    sleep 1
    look_at_daemons "$@" && [[ $ROLLOUT == "done" ]] || continue
    first=$NEW_PODS
    sleep 10
    if look_at_daemons "$@" && [[ $ROLLOUT == "done" && $NEW_PODS == "$first" ]]; then return 0; fi
  done
  return 1
}

# kube-proxy reads its settings once, so its pods carry their digest.
restart_kube_proxy() {
  local digest
  digest=$(field_of configmap/kube-proxy '{.data}' | sha256sum | cut -c1-16)
  kube patch -n kube-system daemonset/kube-proxy -p "{\"spec\":{\"template\":{\"metadata\":{\"annotations\":{\"pulumi-kubeadm/settings\":\"$digest\"}}}}}"
}

update_kube_proxy() {
  if [[ $KUBE_PROXY == no ]]; then
    [[ ${LEDGER[add-ons]:-} != *kube-proxy:[0-9a-f]* ]] || kube delete -n kube-system daemonset/kube-proxy configmap/kube-proxy --ignore-not-found
    return
  fi
  add_on_is_due kube-proxy daemonset/kube-proxy || return 0
  say "applying kube-proxy"
  note_add_on kube-proxy 0
  remember_add_on daemonset/kube-proxy
  kubeadm_phase addon kube-proxy
  if add_on_existed; then
    restart_kube_proxy
    prove_add_on daemonset/kube-proxy kube-proxy daemons_stay_up
  fi
  note_add_on kube-proxy "${ADD_ON_DIGEST[kube-proxy]}"
}

update_pod_network() {
  local flannel=pulumi-kubeadm-flannel
  [[ -n $POD_NETWORK ]] || return 0
  remember_add_on "daemonset/$flannel"
  printf %s "$POD_NETWORK" >"$WORK/pod-network.json"
  apply_objects "$WORK/pod-network.json"
  if add_on_existed && [[ $(field_of "daemonset/$flannel" '{.spec.template}') != "$(<"$WORK/old-template")" ]]; then
    prove_add_on "daemonset/$flannel" "$flannel" daemons_stay_up
  fi
}

update_node_add_ons() {
  update_kube_proxy
  update_pod_network
}

dns_answers() { [[ $(kube_once get -n kube-system deployment/coredns -o 'jsonpath={.status.availableReplicas}') == [1-9]* ]]; }

only_new_dns_pods_answer() {
  local generation seen all new
  read -r generation seen all new <<<"$(field_of deployment/coredns '{.metadata.generation} {.status.observedGeneration} {.status.replicas} {.status.updatedReplicas}')"
  [[ $seen == "$generation" && $new == "$all" ]] && dns_answers
}

dns_stays_up() {
  say "waiting up to 180 s for the new pods of $1 to answer"
  within 180 only_new_dns_pods_answer
}

# Applied once two nodes can take it, or all are Ready, so that its pods spread over them.
# Where it has not run so far, it may be waiting for workers or for the user's pod network, and cannot be proved.
update_dns() {
  local answered=no
  if [[ $DNS == yes && ! -v DNS_APPLIED ]] && add_on_is_due coredns deployment/coredns; then
    say "applying CoreDNS"
    note_add_on coredns 0
    remember_add_on deployment/coredns
    if add_on_existed && dns_answers; then answered=yes; fi
    kubeadm_phase addon coredns
    [[ $answered == no ]] || prove_add_on deployment/coredns kube-dns dns_stays_up
    note_add_on coredns "${ADD_ON_DIGEST[coredns]}"
  fi
  DNS_APPLIED=yes
}

dns_can_spread() {
  local name count=0
  for name in "${!HAS_NODE[@]}"; do
    [[ ${NODE[$name/ready]} != True || -n ${NODE[$name/taints]#"node-role.kubernetes.io/control-plane=:NoSchedule "} ]] || count=$((count + 1))
  done
  ((count > 1))
}

# Runs beside a new cluster's joins. From then on `settle` keeps the add-ons.
step_network() {
  begin_on_cluster network
  open_ledger
  [[ -z ${LEDGER[add-ons]:-} ]] || return 0
  update_node_add_ons
  # With two joins to go there is time for CoreDNS too.
  [[ -n $POD_NETWORK ]] && ((${#NODES[@]} > 2)) || return 0
  while ((SECONDS < 30)); do
    sleep 2
    read_nodes
    if dns_can_spread; then
      update_dns
      return
    fi
  done
}

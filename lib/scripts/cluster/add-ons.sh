# kube-proxy, the pod network and CoreDNS. A change to one is kept only if rollouts.sh can prove it.

kubeadm_phase() { within 60 limited 300 kubeadm init phase "$@" --config "$CONFIG/kubeadm.yaml"; }

# The ledger holds one digest for each add-on, so that a run which changes none of them leaves them all alone.
add_on_is_due() { ! has "$1:${ADD_ON_DIGEST[$1]}" "${LEDGER[add-ons]:-}" || ! kube_once get -n kube-system "$2" >/dev/null; }

# note_add_on NAME DIGEST. The digest is 0 while a change is under way, so that whichever program comes next is applied.
note_add_on() {
  local entry entries=("$1:$2")
  for entry in ${LEDGER[add-ons]:-}; do [[ $entry == "$1":* ]] || entries+=("$entry"); done
  LEDGER["add-ons"]=${entries[*]}
  save_ledger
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
  [[ -n $POD_NETWORK ]] && add_on_is_due flannel "daemonset/$flannel" || return 0
  say "applying the pod network"
  note_add_on flannel 0
  remember_add_on "daemonset/$flannel"
  printf %s "$POD_NETWORK" >"$WORK/pod-network.json"
  apply_objects "$WORK/pod-network.json"
  if add_on_existed && [[ $(field_of "daemonset/$flannel" '{.spec.template}') != "$(<"$WORK/old-template")" ]]; then
    prove_add_on "daemonset/$flannel" "$flannel" daemons_stay_up
  fi
  note_add_on flannel "${ADD_ON_DIGEST[flannel]}"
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
  wait_for 180 "the new pods of $1 to answer" only_new_dns_pods_answer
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

# Working on the cluster from one of its control-plane members, and what it says of its Nodes.

declare -gA NODE=() HAS_NODE=()

# False unless this is a control-plane member.
use_own_api() {
  read_marker
  is_state member adopting && [[ ${MARKER[role]} == control-plane ]] || return
  if is_state adopting; then PATH=$STATE/staged/${MARKER[name]}/tools/usr/local/bin:$PATH; fi
  KUBE=(--kubeconfig /etc/kubernetes/admin.conf --server "https://$(url_host "${MARKER[ip]}"):6443")
}

begin_on_cluster() {
  begin "$1"
  use_own_api && is_in_cluster "$CLUSTER_ID" ||
    die "this machine is not a control-plane member of the cluster any more. If it was reimaged, set its id, or the control plane's reconcile, to any new text."
  take_turn "$(ledger_name)"
  await 180 "the API server here to be ready" \
    "More than half of the control-plane machines must run and reach each other. If only this one is broken, mark it offline or take it out of nodes. If they are lost for good, run: npx pulumi-kubeadm restore FILE" api_is_ready
  safe_point
}

api_is_ready() { kube_once get --raw /readyz >/dev/null; }

# Fills NODE[NAME/FIELD] with one call, whatever the size of the cluster.
read_nodes() {
  local ready='.status.conditions[?(@.type=="Ready")]' rows name uid created cordoned note status since version address taints provider message
  local row='{.metadata.name}|{.metadata.uid}|{.metadata.creationTimestamp}|{.spec.unschedulable}|{.metadata.annotations.pulumi-kubeadm/cordoned}'
  row+="|{$ready.status}|{$ready.lastTransitionTime}|{.status.nodeInfo.kubeletVersion}"
  row+='|{.status.addresses[?(@.type=="InternalIP")].address}|{range .spec.taints[*]}{.key}={.value}:{.effect} {end}'
  rows=$(kube get nodes -o "jsonpath={range .items[*]}$row{\"\\t\"}{.spec.providerID}{\"\\t\"}{$ready.message}{\"\\n\"}{end}") || return
  NODE=() HAS_NODE=() SOME_NODE_IS_READY=no
  while IFS=$'\1' read -r row provider message; do
    [[ $row == *'|'* ]] || continue
    IFS='|' read -r name uid created cordoned note status since version address taints <<<"$row"
    HAS_NODE[$name]=yes
    [[ $status != True ]] || SOME_NODE_IS_READY=yes
    NODE[$name/uid]=$uid NODE[$name/ready]=$status NODE[$name/since]=$since NODE[$name/version]=${version#v}
    NODE[$name/created]=$created NODE[$name/cordoned]=$cordoned NODE[$name/cordon-note]=$note
    NODE[$name/address]=$address NODE[$name/taints]=$taints NODE[$name/provider]=$provider NODE[$name/message]=$message
  done <<<"${rows//$'\t'/$'\1'}"
}

has_node() { [[ -n ${HAS_NODE[$1]:-} ]]; }
is_ready() { [[ ${NODE[$1/ready]:-} == True ]]; }
lacks_pod_network() { ! is_ready "$1" && [[ ${NODE[$1/message]:-} == "container runtime network not ready"* ]]; }
seconds_ready() { echo $(($(date +%s) - $(date -d "${NODE[$1/since]}" +%s))); }

# A listed machine with another nonce now has the address that the ledger gives for this name, so that machine is gone.
address_is_taken() {
  local taker=${NAME_AT[${ENTRY[$1/address]}]:-}
  [[ -n $taker ]] && is_other_machine "$taker" "$1"
}

is_dead() {
  has_node "$1" || return 0
  [[ ${NODE[$1/ready]} == Unknown ]] || address_is_taken "$1"
}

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
  use_own_api && [[ $(cluster_id "$PKI/ca.crt") == "$CLUSTER_ID" ]] ||
    die "this machine is not a control-plane member of the cluster any more. If it was reimaged, give it a new id, or the control plane a new reconcile."
  take_turn "$(ledger_name)"
  await 180 "the API server here to be ready" \
    "More than half of the control-plane machines must run and reach each other. If only this one is broken, mark it offline or unlist it. If they are lost for good, run: npx pulumi-kubeadm restore FILE" api_is_ready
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

# Sets DAEMONS to those of kube-proxy and our pod network that the cluster has.
read_daemons() {
  DAEMONS=$(kube get daemonsets -n kube-system -l 'k8s-app in (kube-proxy,pulumi-kubeadm-flannel)' -o 'jsonpath={.items[*].metadata.labels.k8s-app}')
}

has_node() { [[ -n ${HAS_NODE[$1]:-} ]]; }
is_ready() { [[ ${NODE[$1/ready]:-} == True ]]; }
lacks_pod_network() { ! is_ready "$1" && [[ ${NODE[$1/message]:-} == "container runtime network not ready"* ]]; }
seconds_ready() { echo $(($(date +%s) - $(date -d "${NODE[$1/since]}" +%s))); }

# Whole strings are compared. Only AWS's are written both with and without a zone.
normal_provider() { if [[ $1 == aws:* ]]; then NORMAL=aws:${1##*/}; else NORMAL=$1; fi; }

# True unless both are given and name different machines.
providers_agree() {
  local first
  [[ -n $1 && -n $2 ]] || return 0
  normal_provider "$1"
  first=$NORMAL
  normal_provider "$2"
  [[ $first == "$NORMAL" ]]
}

check_provider_ids() {
  local name id
  local -A holder=()
  for name in "${!HAS_NODE[@]}" "${NODES[@]}"; do
    id=${NODE[$name/provider]:-}
    if [[ -z $id ]] || is_replaced "$name"; then id=${PROVIDER_OF[$name]:-}; fi
    [[ -n $id ]] || continue
    # A machine that is leaving may come back under another name.
    if [[ -n ${OWNED[$name]:-} ]] && ! is_listed "$name" && address_is_taken "$name"; then continue; fi
    normal_provider "$id"
    if [[ ${holder[$NORMAL]:-$name} != "$name" && -n ${NONCE_OF[$name]:-}${OWNED[$name]:-}${NONCE_OF[${holder[$NORMAL]}]:-}${OWNED[${holder[$NORMAL]}]:-} ]]; then
      problem "it and ${holder[$NORMAL]} both have the providerID \"$id\". Nothing was deleted. Correct the program, or delete the Node that is wrong." "$name"
    fi
    holder[$NORMAL]=$name
  done
  for name in "${NODES[@]}"; do
    is_replaced "$name" || providers_agree "${PROVIDER_OF[$name]}" "${NODE[$name/provider]:-}" ||
      problem "the program gives the providerID \"${PROVIDER_OF[$name]}\", but the Node has \"${NODE[$name/provider]}\", and Kubernetes never changes one. Nothing was deleted. Correct the program, or remove the node and add it again." "$name"
  done
}

# A listed machine with another nonce now has the address that the ledger gives for this name, so that machine is gone.
address_is_taken() {
  local taker=${NAME_AT[${ENTRY[$1/address]}]:-}
  [[ -n $taker && ${NONCE_OF[$taker]} != "${ENTRY[$1/nonce]}" ]]
}

is_dead() { ! has_node "$1" || [[ ${NODE[$1/ready]} == Unknown ]] || address_is_taken "$1"; }

# live_setting KEY, from the settings that kubeadm keeps in the cluster.
live_setting() {
  [[ -f $WORK/live ]] || kube get configmap kubeadm-config -n kube-system -o 'jsonpath={.data.ClusterConfiguration}' >"$WORK/live"
  sed -nE "s/^ {0,2}$1: [\"']?([^\"']*).*/\\1/p" "$WORK/live"
}

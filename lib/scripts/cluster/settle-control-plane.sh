# What `settle` does for the control plane alone: add-ons and the operator's credentials.

kubeadm_phase() { within 60 timeout 300 kubeadm init phase "$@" --config "$CONFIG/kubeadm.yaml"; }

# The ledger holds one digest for each add-on, so that a run which changes none of them leaves them all alone.
add_on_is_due() { ! has "$1:${ADD_ON_DIGEST[$1]}" "${LEDGER[add-ons]:-}" || ! kube_once get -n kube-system "$2" >/dev/null; }

kube_proxy_state() { kube get -n kube-system configmap/kube-proxy --ignore-not-found -o 'jsonpath={.data}' | sha256sum | cut -c1-16; }

# kube-proxy reads its settings once, so its pods carry their digest.
update_kube_proxy() {
  if [[ $KUBE_PROXY == no ]]; then
    [[ ${LEDGER[add-ons]:-} != *kube-proxy:[0-9a-f]* ]] || kube delete -n kube-system daemonset/kube-proxy configmap/kube-proxy --ignore-not-found
  elif add_on_is_due kube-proxy daemonset/kube-proxy; then
    say "applying kube-proxy"
    local before
    before=$(kube get -n kube-system daemonset/kube-proxy --ignore-not-found -o 'jsonpath={.spec.template.spec.containers[0].image}')
    kubeadm_phase addon kube-proxy
    if [[ -n $before ]]; then
      kube patch -n kube-system daemonset/kube-proxy -p "{\"spec\":{\"template\":{\"metadata\":{\"annotations\":{\"pulumi-kubeadm/settings\":\"$(kube_proxy_state)\"}}}}}"
    fi
  fi
}

update_pod_network() {
  if [[ -n $POD_NETWORK ]]; then
    printf %s "$POD_NETWORK" >"$WORK/pod-network.json"
    apply_objects "$WORK/pod-network.json"
  fi
}

update_node_add_ons() {
  update_kube_proxy
  update_pod_network
}

# Runs beside a new cluster's joins. From then on `settle` keeps the add-ons.
step_network() {
  begin_on_cluster network
  read_ledgers
  [[ -z ${LEDGER[add-ons]:-} ]] || return 0
  update_node_add_ons
  LEDGER[add-ons]=kube-proxy:${ADD_ON_DIGEST[kube-proxy]}
  save_ledger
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

# Applied once two nodes can take it, or all are Ready, so that its pods spread over them.
update_dns() {
  if [[ $DNS == yes && ! -v DNS_APPLIED ]] && add_on_is_due coredns deployment/coredns; then
    say "applying CoreDNS"
    kubeadm_phase addon coredns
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

dns_answers() { [[ $(kube_once get -n kube-system deployment/coredns -o 'jsonpath={.status.availableReplicas}') == [1-9]* ]]; }

# Each node's proxy looks for new API servers every 30 s. None leaves until one that stays has been there for two looks.
let_proxies_catch_up() {
  local name age oldest=0
  [[ -n $(unlisted) && $LOOPBACK == yes ]] || return 0
  for name in "${NODES[@]}"; do
    age=$(seconds_ready "$name")
    ((age < oldest)) || oldest=$age
  done
  ((oldest < 75)) || return 0
  say "waiting $((75 - oldest)) s for every node's proxy to learn of the new members"
  sleep $((75 - oldest))
}

# The operator's certificate is kept in the cluster, so that every member hands out the same one.
# It is sealed with the CA's key, so that reading Secrets does not make anybody an administrator.
seal() { openssl enc -aes-256-cbc -pbkdf2 -pass fd:6 "$@" 6< <(sha256sum <"$PKI/ca.key"); }

admin_field() { sed -nE "s/^ *client-$1-data: //p" "$WORK/admin.conf"; }

# It is made for a year, and this step runs at least in every quarter that has a `pulumi up`.
report_admin() {
  kube get secret -n kube-system pulumi-kubeadm-admin --ignore-not-found -o 'jsonpath={.data.sealed-1}' >"$WORK/sealed"
  base64 -d "$WORK/sealed" | seal -d >"$WORK/admin.conf" 2>/dev/null || true
  if ! admin_field certificate | base64 -d | openssl x509 -noout -checkend $((200 * 86400)) &>/dev/null; then
    kubeadm kubeconfig user --config "$CONFIG/kubeadm.yaml" --client-name pulumi-kubeadm --org kubeadm:cluster-admins --validity-period 8760h >"$WORK/admin.conf"
    printf '{"apiVersion":"v1","kind":"Secret","metadata":{"namespace":"kube-system","name":"pulumi-kubeadm-admin"},"data":{"sealed-1":"%s"}}' \
      "$(seal <"$WORK/admin.conf" | base64 -w0)" >"$WORK/admin.json"
    apply_objects "$WORK/admin.json"
  fi
  report clientCertificate "$(admin_field certificate)"
  report clientKey "$(admin_field key)"
}

# Asks each member's API server, since the facts from `prepare` are older than any renewal in this run.
report_expiry() {
  local name end
  for name in "${NODES[@]}"; do
    end=$(timeout 5 openssl s_client -connect "$(url_host "${ADDRESS_OF[$name]}"):6443" 2>/dev/null | openssl x509 -noout -enddate) || continue
    report expiry "$(date -ud "${end#*=}" +%FT%TZ)"
  done
  for name in ca front-proxy-ca etcd/ca apiserver-kubelet-client etcd/peer; do
    end=$(openssl x509 -in "$PKI/$name.crt" -noout -enddate)
    report expiry "$(date -ud "${end#*=}" +%FT%TZ)"
  done
}

finish_control_plane() {
  local name digests=()
  if [[ $DNS == yes && $OUR_NETWORK == yes && $DNS_CAN_RUN == yes ]]; then
    await 300 "CoreDNS to run" "See: kubectl -n kube-system describe pods -l k8s-app=kube-dns" dns_answers
  fi
  for name in "${!ADD_ON_DIGEST[@]}"; do digests+=("$name:${ADD_ON_DIGEST[$name]}"); done
  LEDGER[add-ons]=${digests[*]}
  report_admin
  report_expiry
}

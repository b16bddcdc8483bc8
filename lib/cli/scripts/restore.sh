# What `pulumi-kubeadm restore` asks of machines.

RESTORE=$STATE/restore

step_look() {
  begin_unlogged look
  read_marker
  report state "${MARKER[state]}"
  report address "${MARKER[ip]}"
  report version "$KUBELET_VERSION"
  if [[ -f $PKI/ca.crt ]]; then report cluster "$(cluster_id)"; fi
  if [[ -d $NEW_KEYS ]]; then report_pki "$NEW_KEYS/pki"; else report_pki "$PKI"; fi
}

# A watcher lists again only if the revision jumps past all that it has seen, perhaps after an earlier restore.
# So the jump goes by the clock, which at 10,000 a second no cluster's writes overtake.
revision_jump() {
  local revision jump least=1000000000
  revision=$(etcdutl snapshot status "$1" -w fields | sed -n 's/^"Revision" : //p') || return
  jump=$(($(date +%s) * 10000 - revision))
  echo $((jump > least ? jump : least))
}

build_etcd_data() {
  local peer jump
  peer=https://$(url_host "$NODE_IP"):2380
  tar -xzf "$RESTORE.tar.gz" -C "$RESTORE" --no-same-owner && jump=$(revision_jump "$RESTORE/snapshot.db") || return
  etcdutl snapshot restore "$RESTORE/snapshot.db" --data-dir "$RESTORE/etcd" --name "$NODE_NAME" --initial-cluster "$NODE_NAME=$peer" \
    --initial-advertise-peer-urls "$peer" --initial-cluster-token "$(random_hex 8)" --bump-revision "$jump" --mark-compacted
}

# Builds etcd's data beside the running one.
step_unpack() {
  begin_recovery unpack
  say "verifying the snapshot"
  rm -rf "$RESTORE"
  mkdir "$RESTORE"
  build_etcd_data || {
    rm -rf "$RESTORE"{,.tar.gz}
    die "the snapshot cannot be restored: it is damaged, or $STATE has no room for it. Nothing was changed."
  }
  rm "$RESTORE.tar.gz"
}

begin_recovery() {
  begin "$1"
  use_stage
  take_turn node
  read_marker
  use_admin_credentials
}

# Leaves the machine as one whose join was cut off, which the next `pulumi up` joins afresh.
step_stand_down() {
  local kept
  begin_recovery stand-down
  if is_state blank; then return; fi
  say "stopping the control plane"
  mark state joining
  remove_virtual_ip
  stop_units kubelet.service
  remove_pods
  if [[ -d /var/lib/etcd/member ]]; then
    kept=$STATE/replaced/$(date -u +%Y%m%dT%H%M%SZ)
    mkdir -p "$kept"
    cp -a "$PKI" "$kept/"
    mv /var/lib/etcd/member "$kept/"
    sync
    report kept "$kept"
  fi
  reset_kubernetes
}

# A Node's providerID never changes, so a new machine under an old name needs a new Node. It keeps its pods' ranges.
renew_own_node() {
  local ranges
  read_nodes
  if providers_agree "$PROVIDER_ID" "${NODE[$NODE_NAME/provider]}"; then return; fi
  ranges=$(kube get node "$NODE_NAME" -o 'jsonpath={.spec.podCIDRs}')
  printf '{"apiVersion":"v1","kind":"Node","metadata":{"name":"%s"},"spec":{"podCIDRs":%s,"providerID":%s}}' \
    "$NODE_NAME" "${ranges:-[]}" "$(json_text "$PROVIDER_ID")" >"$WORK/node.json"
  kube replace --force -f "$WORK/node.json"
  run_kubeadm init phase mark-control-plane --config "$CONFIG/kubeadm.yaml"
  systemctl restart kubelet
}

# The backup may be from before the endpoint moved. With another digest, the next `settle` applies kube-proxy again.
forget_kube_proxy_of_former_endpoint() {
  local settings
  settings=$(kube get configmap kube-proxy -n kube-system --ignore-not-found -o 'jsonpath={.data.kubeconfig\.conf}')
  [[ -z $settings || $settings == *"https://$API_ENDPOINT"* ]] || LEDGER["add-ons"]=${LEDGER[add-ons]/kube-proxy:/kube-proxy:0}
}

# The ledger comes from the backup too, and may know this name as another machine.
enter_in_ledger() {
  OWNER=${MARKER[owner]}
  open_ledger
  OWNED["$NODE_NAME"]=yes
  ENTRY["$NODE_NAME/nonce"]=${MARKER[nonce]} ENTRY["$NODE_NAME/address"]=$NODE_IP
  ENTRY["$NODE_NAME/provider"]=$PROVIDER_ID ENTRY["$NODE_NAME/stamp"]=""
  forget_kube_proxy_of_former_endpoint
  save_ledger
}

# The backup may be from a time when this name had been removed, and kubeadm waits for the Node.
lift_own_fence() { within 300 api_is_ready && lift_fences "$NODE_NAME"; }

step_restore() {
  local name lifting
  begin_recovery restore
  say "starting the control plane from the backup"
  install_node joining
  for name in "${SHARED_PKI[@]}"; do
    [[ ! -f $RESTORE/pki/$name ]] || put "$RESTORE/pki/$name" "$PKI/$name"
  done
  write_pki_files "$PKI"
  record_cluster_id "$(<"$RESTORE/cluster")"
  ready_keys_for_kubeadm
  install -d -m 700 /var/lib/etcd
  cp -a "$RESTORE/etcd/member" /var/lib/etcd/
  start_endpoint "$NODE_IP"
  lift_own_fence &
  lifting=$!
  kubeadm_init || {
    kill "$lifting" || true
    show_journal kubelet
    die "kubeadm could not start the restored control plane. Remove the cause and run restore again."
  }
  wait "$lifting"
  renew_own_node
  enter_in_ledger
  # The next `converge` adds the names of earlier endpoints to the certificate.
  set_pending names
  become_member
  rm -rf "$RESTORE"
  # The cluster is back, whatever becomes of this. A job of its own keeps `set -e`.
  (update_virtual_ip) &
  wait $! || say "keepalived did not start. The next pulumi up tries again, and says why"
}

# A worker's loopback proxy may know only machines that are gone.
step_learn_api_server() {
  local known
  begin_recovery learn-api-server
  is_state member && is_in_cluster "$CLUSTER_ID" || return 0
  mapfile -t known <"$STATE/backends"
  set_api_servers "$ADDRESS" "${known[@]}"
}

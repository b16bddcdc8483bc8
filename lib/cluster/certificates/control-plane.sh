# The control plane's own certificates: their names and their renewal.

OWN_CERTIFICATES=(apiserver apiserver-kubelet-client apiserver-etcd-client front-proxy-client etcd/server etcd/peer etcd/healthcheck-client)

certificate_names() { openssl x509 -in "$1" -noout -ext subjectAltName | tr -d ' ' | tr , '\n' | sort; }

# client_key_pair KUBECONFIG_TEXT prints its certificate and key. Not every `base64` decodes two values in a row.
client_key_pair() {
  local field
  for field in certificate key; do sed -nE "s/^ *client-$field-data: //p" <<<"$1" | base64 -d; done
}

# is_due FILE: less than a third of its life is left.
is_due() {
  local start end
  start=$(certificate_time "$1" start)
  end=$(certificate_time "$1" end)
  (((end - $(date +%s)) * 3 < end - start))
}

has_expired() { ! openssl x509 -in "$1" -noout -checkend 0 >/dev/null; }

any_certificate() {
  local name
  for name in "${OWN_CERTIFICATES[@]}"; do
    if "$1" "$PKI/$name.crt"; then return 0; fi
  done
  return 1
}

# Renewal keeps a certificate's old names, so one with other names is made anew. The servers read it without a restart.
update_certificate_names() {
  local name KUBEADM_CONFIG=""
  differs kubeadm || is_pending names || return 0
  include_former_names
  cp -a "$PKI" "$WORK/pki"
  for name in apiserver etcd/server etcd/peer; do
    rm "$WORK/pki/$name".{crt,key}
    kubeadm_aside "$PKI" "$WORK/pki" init phase certs "${name/\//-}"
    [[ $(certificate_names "$WORK/pki/$name.crt") != "$(certificate_names "$PKI/$name.crt")" ]] || continue
    # Until the settings are committed, so that undoing an edit that failed later brings the old names back.
    set_pending names
    say "issuing the $name certificate with its new names"
    add_bridge "$WORK/pki"
    put "$WORK/pki/$name.key" "$PKI/$name.key"
    put "$WORK/pki/$name.crt" "$PKI/$name.crt"
    [[ $name != apiserver ]] || await 120 "the API server to present its new certificate" "See its log with crictl logs." serves_own_certificate
  done
}

serves_own_certificate() {
  [[ $(limited 5 openssl s_client -connect "$(url_host "$NODE_IP"):6443" | openssl x509) == "$(openssl x509 -in "$PKI/apiserver.crt")" ]]
}

# etcd reads its certificates for each connection, so a renewal costs no vote.
renew_certificates() {
  local pod
  say "renewing the certificates"
  for pod in $(without etcd "${STATIC_PODS[@]}"); do set_pending "$pod"; done
  run_kubeadm certs renew all --config "$STAGE/kubeadm$CONFIG/kubeadm.yaml"
  complete_certificates /etc/kubernetes
}

renew_certificates_if_due() { if any_certificate is_due; then renew_certificates; fi; }

restart_in_place() {
  local pod
  mkdir -p "$WORK/unchanged"
  for pod in "${STATIC_PODS[@]}"; do cp "$(working_manifest "$pod")" "$WORK/unchanged/"; done
  restart_static_pods "$WORK/unchanged"
}

# The kubelet renews its own certificate, but cannot once that has run out.
renew_expired_kubelet_certificate() {
  local current
  current=$(kubelet_certificate client-current)
  [[ -f $current ]] && has_expired "$current" || return 0
  run_kubeadm kubeconfig user --config "$CONFIG/kubeadm.yaml" --client-name "system:node:$NODE_NAME" --org system:nodes >"$WORK/kubelet.conf"
  client_key_pair "$(<"$WORK/kubelet.conf")" | use_kubelet_certificate
  systemctl restart kubelet
}

# A node whose certificates have run out serves nobody, and no later step works without the API.
renew_expired_certificates() {
  local pod id
  renew_expired_kubelet_certificate
  any_certificate has_expired || return 0
  renew_certificates
  # No waiting here: etcd's quorum may need the other nodes, which are renewing at the same time.
  for pod in $(pending_static_pods); do
    for id in $(containers_of "$pod"); do crictl stop --timeout 10 "$id"; done
    clear_pending "$pod"
  done
}

# Run by a timer.
renew_on_schedule() {
  begin renew
  use_stage
  lock node
  renew_expired_certificates
  any_certificate is_due || [[ -n $(pending_static_pods) ]] || return 0
  take_cluster_turn
  renew_certificates_if_due
  restart_in_place
}

# What `settle` does for the control plane alone, beside add-ons.sh: the operator's credentials, and the last checks.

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
    end=$(limited 5 openssl s_client -connect "$(url_host "${ADDRESS_OF[$name]}"):6443" 2>/dev/null | openssl x509 -noout -enddate) || continue
    report expiry "$(date -ud "${end#*=}" +%FT%TZ)"
  done
  for name in ca front-proxy-ca etcd/ca apiserver-kubelet-client etcd/peer; do
    end=$(openssl x509 -in "$PKI/$name.crt" -noout -enddate)
    report expiry "$(date -ud "${end#*=}" +%FT%TZ)"
  done
}

finish_control_plane() {
  local name digests=()
  if [[ $DNS == yes && $OUR_NETWORK == yes && $DNS_CAN_RUN == yes ]] && ! dns_runs_in_pools; then
    await 300 "CoreDNS to run" "See: kubectl -n kube-system describe pods -l k8s-app=kube-dns" dns_answers
  fi
  for name in "${!ADD_ON_DIGEST[@]}"; do digests+=("$name:${ADD_ON_DIGEST[$name]}"); done
  LEDGER["add-ons"]=${digests[*]}
  report_admin
  report_expiry
}

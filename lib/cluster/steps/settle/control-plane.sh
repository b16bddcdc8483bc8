# What `settle` does for the control plane alone. worker.sh has the same role_ functions.

# Asks each member's API server, since the facts from `prepare` are older than any renewal in this run.
report_expiry() {
  local name end
  for name in "${NODES[@]}"; do
    end=$(limited 5 openssl s_client -connect "$(url_host "${ADDRESS_OF[$name]}"):6443" 2>/dev/null | openssl x509 -noout -enddate) || continue
    report expiry "$(openssl_time "$end")"
  done
  for name in ca front-proxy-ca etcd/ca apiserver-kubelet-client etcd/peer; do
    end=$(openssl x509 -in "$PKI/$name.crt" -noout -enddate)
    report expiry "$(openssl_time "$end")"
  done
}

role_update_cluster() {
  remove_unwanted_add_ons
  hold_add_ons
  update_flannel_backend
  update_add_ons
}

role_before_nodes_are_ready() {
  overlook_outdated_policy_daemon
  if dns_can_spread; then update_dns; fi
}

role_once_nodes_are_ready() { update_dns; }

dns_should_run_by_now() { [[ $DNS == yes && $DNS_CAN_RUN == yes ]] && cluster_has_our_pod_network; }

virtual_ip_leads_to_api() { curl -sS -m "$(scaled 5)" --cacert "$PKI/ca.crt" -o /dev/null "https://$VIRTUAL_IP:6443/livez"; }

role_finish() {
  local name digests=()
  if dns_should_run_by_now && ! dns_runs_in_pools; then
    await 300 "CoreDNS to run" "See: kubectl -n kube-system describe pods -l k8s-app=kube-dns" dns_answers
  fi
  release_add_ons
  apply_optional_add_ons
  [[ -z $VIRTUAL_IP ]] ||
    await 60 "$VIRTUAL_IP to lead to an API server" "See journalctl -u pulumi-kubeadm-virtual-ip on the members." virtual_ip_leads_to_api
  for name in "${!ADD_ON_DIGEST[@]}"; do digests+=("$name:${ADD_ON_DIGEST[$name]}"); done
  LEDGER["add-ons"]=${digests[*]}
  report_admin
  report_expiry
}

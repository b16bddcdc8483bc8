# What `settle` does for a pool alone. control-plane.sh has the same role_ functions.

# Every worker has joined, so the join tokens are revoked.
role_update_cluster() {
  kube delete --raw "/api/v1/namespaces/kube-system/secrets?labelSelector=pulumi-kubeadm/token=$(ledger_name)" >/dev/null
}

role_before_nodes_are_ready() { :; }
role_once_nodes_are_ready() { :; }
role_finish() { :; }

# The copies of the CAs that the cluster keeps, and our add-ons, which read theirs only when they start.

# `kubeadm join` may take its CA from here.
publish_cluster_info() {
  kube get configmap cluster-info -n kube-public --ignore-not-found -o 'jsonpath={.data.kubeconfig}' >"$WORK/cluster-info"
  [[ -s $WORK/cluster-info ]] || return 0
  trust_in_kubeconfig "$WORK/cluster-info" "$PKI/ca.crt"
  set_config_map kube-public cluster-info "--from-file=kubeconfig=$WORK/cluster-info"
}

# The API servers only ever add to these, so aggregated APIs would trust an old CA until it expires.
publish_client_authorities() {
  set_config_map kube-system extension-apiserver-authentication \
    "--from-file=client-ca-file=$PKI/ca.crt" "--from-file=requestheader-client-ca-file=$PKI/front-proxy-ca.crt"
}

pods_are_given_our_ca() {
  local given
  given=$(kube_once get configmap kube-root-ca.crt -n kube-system -o 'jsonpath={.data.ca\.crt}') && [[ $given == "$(<"$PKI/ca.crt")" ]]
}

# Prints the kind, the name, the k8s-app label and the number of Ready pods of each of ours.
our_add_ons() {
  kube get deployments,daemonsets -n kube-system -l k8s-app -o \
    'jsonpath={range .items[*]}{.kind} {.metadata.name} {.metadata.labels.k8s-app} {.status.readyReplicas}{.status.numberReady}{"\n"}{end}' |
    sed -nE 's/^(\w+ (coredns|kube-proxy|pulumi-kubeadm-\S+) .*)/\1/p'
}

# add_on_comes_back KIND NAME K8S_APP
add_on_comes_back() {
  if [[ $1 == DaemonSet ]]; then daemons_stay_up "$2" "$3"; else wait_for 300 "the new pods of $2" deployment_has_rolled_out "$2"; fi
}

restart_add_ons() {
  local rows kind name app ready
  rows=$(our_add_ons)
  [[ $AFTER_NEW_CA == all ]] || rows=$(sed -n '/ pulumi-kubeadm-metrics /p' <<<"$rows")
  read_nodes
  while read -r kind name app ready; do
    [[ -n $name ]] || continue
    safe_point
    kube rollout restart -n kube-system "$kind/$name"
    # One that is down may be so for want of the new CA, or for a cause that is not this step's to mend.
    ((${ready:-0} > 0)) || continue
    add_on_comes_back "$kind" "$name" "$app" ||
      die "$name did not come back when it was restarted to read the new CA. See its pods in kube-system, and run pulumi up again."
  done <<<"$rows"
}

publish_authorities() {
  say "publishing the cluster's CAs"
  publish_cluster_info
  publish_client_authorities
  await 120 "the controller manager to give pods the CAs" "See its log with crictl logs." pods_are_given_our_ca
  restart_add_ons
}

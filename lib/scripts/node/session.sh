# What the steps that run on a node have in common.

# Staging is by name, so that two entries for one machine cannot overwrite each other before that is noticed.
# shellcheck disable=SC2120
use_stage() {
  STAGE=${1:-$STATE/staged/$NODE_NAME}
  PATH=$STAGE/tools/usr/local/bin:$PATH
  export CONTAINERD_SUPPRESS_DEPRECATION_WARNINGS=true CONTAINER_RUNTIME_ENDPOINT=unix:///run/containerd/containerd.sock
}

begin_on_node() {
  begin "$1"
  use_stage
  take_turn node
  require_same_machine
  safe_point
  [[ $ROLE == worker ]] || KUBE=(--kubeconfig /etc/kubernetes/admin.conf)
}

run_kubeadm() { limited 1200 kubeadm "$@"; }

# run_upgrade apply|node ARGUMENT... kubeadm takes longer limits only from a file, which must then name the patches too.
run_upgrade() {
  local limits=$STAGE/kubeadm$CONFIG/upgrade.yaml
  if [[ -f $limits ]]; then run_kubeadm upgrade "$@" --config "$limits"; else run_kubeadm upgrade "$@" --patches "$CONFIG/patches"; fi
}

# write_discovery USER_YAML: the kubeconfig through which kubeadm finds the cluster and the kubelet asks for its certificate.
write_discovery() {
  printf '%s\n' "apiVersion: v1" "kind: Config" "current-context: join" \
    "clusters: [{name: cluster, cluster: {server: \"https://$API_ENDPOINT\", certificate-authority-data: $(base64 -w0 "$PKI/ca.crt")}}]" \
    "contexts: [{name: join, context: {cluster: cluster, user: join}}]" \
    "users: [{name: join, user: $1}]" | write_file "$STATE/discovery.conf" 600
}

api_answers() { safe_point && curl -sS -m "$(scaled 5)" --cacert "$PKI/ca.crt" -o /dev/null "https://$API_ENDPOINT/livez"; }

await_api() {
  local advice="Check that this machine reaches port 6443 on the control-plane nodes."
  [[ -n $PROXY_IMAGE ]] || advice="Check that controlPlaneEndpoint resolves on this machine and leads to port 6443 of the control-plane nodes."
  await 120 "the API at $API_ENDPOINT" "$advice" api_answers
}

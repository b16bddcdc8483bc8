# What `pulumi-kubeadm kubeconfig` asks of a control-plane member.

begin_as_admin() {
  begin_on_member kubeconfig
  use_admin_credentials
}

step_list_bindings() {
  begin_as_admin
  kube_once get clusterrolebindings,rolebindings -A -o json >"$WORK/bindings" || die "the API did not list the role bindings."
  report packed "$(gzip -n <"$WORK/bindings" | base64 -w0)"
}

step_delete_bindings() {
  begin_as_admin
  kube delete clusterrolebindings,rolebindings -A -l "$SELECTOR"
}

# require_object KIND NAME ADVICE
require_object() {
  local found
  found=$(kube get "$1" --ignore-not-found -o name -- "$2")
  [[ -n $found ]] || die "the cluster has no $1 \"$2\". $3"
}

step_issue_credential() {
  begin_as_admin
  require_object ClusterRole "$CLUSTER_ROLE" "Use view, edit, admin, cluster-admin or one of your own."
  [[ -z $NAMESPACE ]] || require_object Namespace "$NAMESPACE" "Make it first."
  run_kubeadm kubeconfig user --config "$CONFIG/kubeadm.yaml" "--client-name=$PERSON" "--org=$GROUP" "--validity-period=${LIFETIME}s" >"$WORK/person.conf"
  echo "$BINDING" >"$WORK/binding.json"
  apply_objects "$WORK/binding.json"
  report caCertificate "$(base64 -w0 "$PKI/ca.crt")"
  report clientCertificate "$(sed -nE 's/^ *client-certificate-data: //p' "$WORK/person.conf")"
  report clientKey "$(sed -nE 's/^ *client-key-data: //p' "$WORK/person.conf")"
}

# A node's kubelet follows the control plane to new keys: it trusts CA_CERTIFICATE, gets certificates from the CA that comes
# first there, and restarts, which makes it fetch new tokens for its pods.

# It lies with the certificates, so whatever takes a machine out of a cluster takes the file too.
FOLLOWED_KEYS=$PKI/pulumi-kubeadm-followed

# trust_in_kubeconfig KUBECONFIG CA_FILE
trust_in_kubeconfig() {
  sed -E "s|^( *certificate-authority-data:).*|\\1 $(base64 -w0 "$2")|" "$1" >"$WORK/trusting.conf"
  same_text "$WORK/trusting.conf" "$1" || write_file "$1" 600 <"$WORK/trusting.conf"
}

trust_on_node() {
  printf %s "$CA_CERTIFICATE" >"$WORK/ca.crt"
  record_cluster_id "$(cluster_id)" "$WORK/ca.crt"
  write_file "$PKI/ca.crt" 644 <"$WORK/ca.crt"
  trust_in_kubeconfig /etc/kubernetes/kubelet.conf "$PKI/ca.crt"
  trust_in_endpoint
}

is_from_newest_ca() {
  openssl x509 -in "$PKI/ca.crt" >"$WORK/newest-ca.crt" && openssl verify -no-CApath -partial_chain -CAfile "$WORK/newest-ca.crt" "$1"
}

as_kubelet() { kube_once --kubeconfig /etc/kubernetes/kubelet.conf "$@"; }

submit_request() { REQUEST=$(as_kubelet create -f "$WORK/request.json" --validate=false -o name); }

request_is_signed() {
  as_kubelet get "$REQUEST" -o 'jsonpath={.status.certificate}' | base64 -d >"$WORK/kubelet.crt" && [[ -s $WORK/kubelet.crt ]]
}

# The kubelet itself would ask only when its certificate grows old. The request takes its name from that certificate,
# since `openssl req` refuses a name of more than 64 characters.
renew_kubelet_certificate() {
  local key=$WORK/kubelet.key request
  openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:prime256v1 -out "$key"
  request=$(openssl x509 -in "$(kubelet_certificate client-current)" -signkey "$key" | openssl x509 -x509toreq -signkey "$key" | openssl req | base64 -w0)
  {
    printf '{"apiVersion":"certificates.k8s.io/v1","kind":"CertificateSigningRequest","metadata":{"generateName":"pulumi-kubeadm-"},'
    printf '"spec":{"signerName":"kubernetes.io/kube-apiserver-client-kubelet","usages":["digital signature","client auth"],"request":"%s"}}' "$request"
  } >"$WORK/request.json"
  await 60 "the API to take the kubelet's request for a certificate" "If the node was away while its CA was distrusted, give it a new id after: $RESET_COMMAND" submit_request
  await 120 "the cluster to sign $REQUEST" "See the controller manager's log." request_is_signed
  is_from_newest_ca "$WORK/kubelet.crt" ||
    die "the cluster signs with another CA than the first in cluster.caCertificate. Let the control plane's stack finish a pulumi up, and then run this one again."
  cat "$WORK/kubelet.crt" "$key" | use_kubelet_certificate
}

step_follow_keys() {
  local wanted serving
  begin_on_node keys
  wanted="$KEYS $(sha256sum <<<"$CA_CERTIFICATE")"
  [[ $(cat "$FOLLOWED_KEYS" 2>/dev/null) != "$wanted" ]] || return 0
  say "following the cluster to its new keys"
  trust_on_node
  is_from_newest_ca "$(kubelet_certificate client-current)" || renew_kubelet_certificate
  serving=$(kubelet_certificate server-current)
  # Without one, the kubelet asks for another when it starts.
  is_from_newest_ca "$serving" || rm -f "$serving"
  say "restarting kubelet"
  if ! restart_and_wait kubelet; then
    show_journal kubelet
    die "kubelet does not start with its new keys. Remove the cause and run pulumi up again."
  fi
  await 300 "the node to be Ready" "See: journalctl -u kubelet" node_is_back
  echo "$wanted" | write_file "$FOLLOWED_KEYS" 644
}

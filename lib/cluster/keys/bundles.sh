# kubeadm takes ca.crt for one certificate. After a rotation it has several, and the bridge that keyring.ts describes.
# These functions add to what kubeadm writes. They do nothing in a cluster that has no bridge.

BRIDGE=ca-bridge.pem
# The certificates that the API server shows to clients and to kubelets.
BRIDGED=(apiserver apiserver-kubelet-client)

# add_bridge PKI_FOLDER
add_bridge() {
  local name
  [[ -s $1/$BRIDGE ]] || return 0
  for name in "${BRIDGED[@]}"; do
    { openssl x509 -in "$1/$name.crt" && cat "$1/$BRIDGE"; } >"$WORK/chain"
    same_text "$WORK/chain" "$1/$name.crt" || write_file "$1/$name.crt" 644 <"$WORK/chain"
  done
}

# complete_certificates FOLDER, which is /etc/kubernetes or a copy of it.
complete_certificates() {
  local name
  [[ -s $1/pki/$BRIDGE ]] || return 0
  add_bridge "$1/pki"
  for name in admin super-admin controller-manager scheduler; do
    [[ ! -f $1/$name.conf ]] || trust_in_kubeconfig "$1/$name.conf" "$1/pki/ca.crt"
  done
}

# add_signer_patch PATCH_FOLDER. The controller manager does not start with a file of several CAs to sign with.
add_signer_patch() {
  local patch=$1/kube-controller-manager0+json.json
  rm -f "$patch"
  [[ -f $PKI/ca-signer.pem ]] || return 0
  printf '[{"op":"add","path":"/spec/containers/0/command/-","value":"--cluster-signing-cert-file=%s"}]\n' "$PKI/ca-signer.pem" >"$patch"
}

# write_encryption_file PROVIDERS
write_encryption_file() {
  printf '%s\n' "apiVersion: apiserver.config.k8s.io/v1" "kind: EncryptionConfiguration" "resources: [{resources: [secrets], providers: [$1]}]" |
    write_file "$PKI/encryption.yaml" 600
}

# Where encryption is being turned on, the API server starts with a file that has no key. The `keys` step adds one.
require_encryption_file() { [[ $ENCRYPT_SECRETS == no || -f $PKI/encryption.yaml ]] || write_encryption_file "{identity: {}}"; }

# Between placing the shared keys and `kubeadm init` or `kubeadm join`, which keep the certificates that they find.
ready_keys_for_kubeadm() {
  local name
  require_encryption_file
  add_signer_patch "$CONFIG/patches"
  [[ -s $PKI/$BRIDGE ]] || return 0
  for name in "${BRIDGED[@]}"; do run_kubeadm init phase certs "$name" --config "$CONFIG/kubeadm.yaml"; done
  add_bridge "$PKI"
}

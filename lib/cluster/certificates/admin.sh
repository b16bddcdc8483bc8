# The certificate in the `kubeconfig` output.

# It is kept in the cluster, so that every member hands out the same one.
# It is encrypted with the CA's key, so that reading Secrets does not make anybody an administrator.
encrypt_with_ca_key() { openssl enc -aes-256-cbc -pbkdf2 -pass fd:6 "$@" 6< <(sha256sum <"$PKI/ca.key"); }

admin_field() { sed -nE "s/^ *client-$1-data: //p" "$WORK/admin.conf"; }

# It is made for a year, and this step runs at least in every quarter that has a `pulumi up`.
report_admin() {
  kube get secret -n kube-system pulumi-kubeadm-admin --ignore-not-found -o 'jsonpath={.data.sealed-1}' >"$WORK/sealed"
  base64 -d "$WORK/sealed" | encrypt_with_ca_key -d >"$WORK/admin.conf" 2>/dev/null || true
  if ! admin_field certificate | base64 -d | openssl x509 -noout -checkend $((200 * 86400)) &>/dev/null; then
    kubeadm kubeconfig user --config "$CONFIG/kubeadm.yaml" --client-name pulumi-kubeadm --org kubeadm:cluster-admins --validity-period 8760h >"$WORK/admin.conf"
    printf '{"apiVersion":"v1","kind":"Secret","metadata":{"namespace":"kube-system","name":"pulumi-kubeadm-admin"},"data":{"sealed-1":"%s"}}' \
      "$(encrypt_with_ca_key <"$WORK/admin.conf" | base64 -w0)" >"$WORK/admin.json"
    apply_objects "$WORK/admin.json"
  fi
  report clientCertificate "$(admin_field certificate)"
  report clientKey "$(admin_field key)"
}

# New certificate authorities: the user's own, and the three of a rotation.

# recertify CERTIFICATE OPTION... prints a CA's certificate with the same name, key and dates, signed as the options say.
recertify() {
  local key_id
  key_id=$(openssl x509 -in "$1" -noout -ext subjectKeyIdentifier | sed -n '2s/ //gp')
  printf '%s\n' basicConstraints=critical,CA:TRUE keyUsage=critical,digitalSignature,keyCertSign,cRLSign \
    "subjectKeyIdentifier=${key_id:-hash}" authorityKeyIdentifier=keyid >"$WORK/extensions"
  openssl x509 -in "$1" -clrext -extfile "$WORK/extensions" -preserve_dates -set_serial "0x$(random_hex 15)" "${@:2}"
}

limits_its_paths() { [[ $(openssl x509 -in "$1" -noout -ext basicConstraints) == *pathlen* ]]; }
is_plain_root() { openssl verify -no-CApath -CAfile "$1" "$1" && ! limits_its_paths "$1"; }

require_lasting_own_ca() {
  [[ -z $OWN_CA_KEY ]] || openssl x509 -noout -checkend $((30 * 86400)) <<<"$OWN_CA_CERTIFICATE" ||
    die "certificateAuthority.certificate has expired, or will within 30 days, and the cluster would stop with it. Give one that lasts for years."
}

# place_own_ca FOLDER. OpenSSL's clients, HAProxy among them, trust only a CA that has signed itself. So for any other, the
# cluster trusts a self-signed twin, and the API server presents the user's certificates for clients that trust their root.
place_own_ca() {
  printf %s "$OWN_CA_KEY" | write_file "$1/ca.key" 600
  openssl x509 <<<"$OWN_CA_CERTIFICATE" >"$WORK/own-ca.crt"
  if is_plain_root "$WORK/own-ca.crt"; then
    write_file "$1/ca.crt" 644 <"$WORK/own-ca.crt"
  else
    recertify "$WORK/own-ca.crt" -signkey "$1/ca.key" | write_file "$1/ca.crt" 644
    printf %s "$OWN_CA_CERTIFICATE" | write_file "$1/$BRIDGE" 644
  fi
}

# make_authorities FOLDER, with the new cluster CA's certificate as the present one signs it.
make_authorities() {
  local name
  require_lasting_own_ca
  if limits_its_paths "$PKI/ca.crt"; then
    die "the cluster's CA has a path length limit, so it cannot vouch for a new one, and running pods would lose the API. No key was changed. Undo the edit to rotate.certificateAuthority."
  fi
  mkdir -p "$1"
  [[ -z $OWN_CA_KEY ]] || place_own_ca "$1"
  for name in ca front-proxy-ca etcd-ca; do kubeadm_aside "$PKI" "$1" init phase certs "$name"; done
  # OpenSSL follows only the first certificate that fits, and the way to the old CA is the one that the nodes need.
  touch "$1/$BRIDGE"
  { recertify "$1/ca.crt" -CA "$PKI/ca.crt" -CAkey "$PKI/ca.key" && cat "$1/$BRIDGE"; } | write_file "$1/$BRIDGE" 644
}

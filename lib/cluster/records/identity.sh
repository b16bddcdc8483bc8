# A cluster's identity. It starts as a digest of the cluster's first CA, and is then kept in a file, so that it outlasts
# that CA. The file lies with the certificates, so whatever takes a machine out of a cluster takes the file too.

# The number is the version of the format: one line with the identity, and then a digest of each CA key that stands for it.
CLUSTER_ID_FILE=$PKI/pulumi-kubeadm-id-1

digest_of_ca() { openssl x509 -in "$PKI/ca.crt" -outform DER | sha256sum | cut -c1-32; }
digest_of_ca_key() { openssl x509 -in "${1:-$PKI/ca.crt}" -noout -pubkey | openssl pkey -pubin -outform DER | sha256sum | cut -c1-32; }

# A machine that somebody has joined to another cluster by hand may still have the file, so it counts only beside a CA
# that it names. A node that was made by hand, or by version 0.1.0, has no file until it is adopted or prepared again.
cluster_id() {
  local id="" keys=""
  if [[ -f $CLUSTER_ID_FILE ]]; then read -r id keys <"$CLUSTER_ID_FILE" || true; fi
  if has "$(digest_of_ca_key)" "$keys"; then echo "$id"; else digest_of_ca; fi
}

# is_in_cluster ID. An empty ID names no cluster.
is_in_cluster() { [[ -n $1 && -f $PKI/ca.crt && $(cluster_id) == "$1" ]]; }

# record_cluster_id ID [NEXT_CA_FILE], once the cluster's CA is in place, and before the next takes its place.
record_cluster_id() {
  local keys
  keys=$(digest_of_ca_key) || return
  [[ -z ${2:-} ]] || keys+=" $(digest_of_ca_key "$2")" || return
  echo "$1 $keys" | write_file "$CLUSTER_ID_FILE" 644
}

record_cluster_id_from_ca() {
  local id
  id=$(digest_of_ca) && record_cluster_id "$id"
}

keep_cluster_id() { [[ -s $CLUSTER_ID_FILE ]] || record_cluster_id_from_ca; }

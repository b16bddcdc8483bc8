# Approves kubelets' requests for serving certificates: only from our nodes, and only for the name and addresses in the ledger.

# The bytes of a request's subjectAltName, which leave no room for a crafted name to read as another.
requested_names() { openssl asn1parse | sed -n '/:X509v3 Subject Alternative Name$/{n; s/.*://p}'; }

# expected_names NODE ADDRESS[,IP:ADDRESS]
expected_names() {
  openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout /dev/null -subj /CN=node \
    -addext "subjectAltName=DNS:$1,IP:$2" 2>/dev/null | requested_names
}

# is_fair_request NODE ADDRESS REQUEST [IPV6_ADDRESS]. A kubelet lists its addresses in the order of their texts.
is_fair_request() {
  local request names addresses
  request=$(base64 -d <<<"$3" | openssl req) || return
  [[ $(openssl req -noout -subject -nameopt RFC2253 <<<"$request") == "subject=CN=system:node:$1,O=system:nodes" ]] || return
  names=$(requested_names <<<"$request")
  for addresses in "$2" ${4:+"$2,IP:$4" "$4,IP:$2"}; do
    if [[ $names == "$(expected_names "$1" "$addresses")" ]]; then return 0; fi
  done
  return 1
}

approve_serving_requests() {
  local requests id user request node fair=()
  requests=$(kube get csr --field-selector spec.signerName=kubernetes.io/kubelet-serving \
    -o 'go-template={{range .items}}{{if not .status.conditions}}{{.metadata.name}} {{.spec.username}} {{.spec.request}}{{"\n"}}{{end}}{{end}}')
  [[ -n $requests ]] || return 0
  [[ -v LEDGERS_READ ]] || read_ledgers
  while read -r id user request; do
    node=${user#system:node:}
    [[ $user == system:node:* && -n ${ADDRESS_IN_LEDGERS[$node]:-} ]] || continue
    if is_fair_request "$node" "${ADDRESS_IN_LEDGERS[$node]}" "$request" "${IPV6_IN_LEDGERS[$node]:-}"; then fair+=("$id"); fi
  done <<<"$requests"
  ((${#fair[@]} == 0)) || kube certificate approve -- "${fair[@]}"
}

# Run by a timer, for the kubelets' renewals.
approve_on_schedule() {
  begin approve
  use_admin_credentials
  approve_serving_requests
}

# A component's ledger: the ConfigMap that says which Nodes and etcd members are its own. Format 1 has the keys
#   format, owner, role, pod-network
#   claims       the components that stand for it, each CLAIM or CLAIM@the claim of the control plane in its program
#   add-ons      a digest of the add-ons as last applied
#   node.NAME    nonce|address|taints that we set|its join token's id, after a + until spent|last settled stamp|providerID

LEDGER_FIELDS=(nonce address taints token stamp provider)
declare -gA LEDGER=() ENTRY=() OWNED=() OTHER_OWNER=() OTHER_NONCE=() ADDRESS_IN_LEDGERS=()

ledger_name() { echo "pulumi-kubeadm-$(sha256sum <<<"$ROLE ${OWNER:-}" | cut -c1-16)"; }

read_ledgers() {
  local rows own ledger key value field index values
  local -A owner_of=() ledger_of=()
  own=$(ledger_name)
  # shellcheck disable=SC2016
  rows=$(kube get configmaps -n kube-system -l pulumi-kubeadm/ledger -o \
    'go-template={{range $map := .items}}{{range $key, $value := .data}}{{$map.metadata.name}} {{$key}} {{$value}}{{"\n"}}{{end}}{{end}}')
  while read -r ledger key value; do
    [[ $key != format || $value == 1 ]] || die "the ledger $ledger has format $value, which this version of pulumi-kubeadm cannot read. Update the package."
    if [[ $key != node.* ]]; then
      [[ $ledger != "$own" ]] || LEDGER[$key]=$value
      [[ $key != owner ]] || owner_of[$ledger]=$value
      continue
    fi
    key=${key#node.}
    IFS='|' read -r 'values[0]' 'values[1]' 'values[2]' 'values[3]' 'values[4]' 'values[5]' <<<"$value"
    ADDRESS_IN_LEDGERS[$key]=${values[1]}
    if [[ $ledger == "$own" ]]; then
      OWNED[$key]=yes
      for index in "${!LEDGER_FIELDS[@]}"; do
        field=${LEDGER_FIELDS[index]}
        ENTRY[$key/$field]=${values[index]}
      done
    else
      ledger_of[$key]=$ledger
      OTHER_NONCE[${values[0]}]=$key
    fi
  done <<<"$rows"
  for key in "${!ledger_of[@]}"; do OTHER_OWNER[$key]=${owner_of[${ledger_of[$key]}]}; done
  LEDGERS_READ=yes
}

# For one printable line.
json_text() {
  local text=${1//\\/\\\\}
  printf '"%s"' "${text//\"/\\\"}"
}

ledger_json() {
  local name field row
  printf '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"namespace":"kube-system","name":"%s",' "$(ledger_name)"
  printf '"labels":{"pulumi-kubeadm/ledger":"%s"}},"data":{"format":"1","role":"%s",' "$ROLE" "$ROLE"
  for name in "${!OWNED[@]}"; do
    row=""
    for field in "${LEDGER_FIELDS[@]}"; do row+="|${ENTRY[$name/$field]:-}"; done
    printf '"node.%s":' "$name"
    json_text "${row#|}"
    printf ,
  done
  for field in claims add-ons pod-network; do printf '"%s":"%s",' "$field" "${LEDGER[$field]:-}"; done
  printf '"owner":%s}}' "$(json_text "$OWNER")"
}

apply_objects() { kube apply --server-side --force-conflicts --validate=false --field-manager=pulumi-kubeadm -f "$@"; }

save_ledger() {
  ledger_json >"$WORK/ledger.json"
  apply_objects "$WORK/ledger.json"
}

forget() {
  local field
  unset "OWNED[$1]"
  for field in "${LEDGER_FIELDS[@]}"; do unset "ENTRY[$1/$field]"; done
}

# A pool that is deleted together with its control plane cannot take its claim out, which lapses with the other's.
other_claims() {
  local claim
  for claim in ${LEDGER[claims]:-}; do
    [[ ${claim%@*} != "$CLAIM" ]] || continue
    if [[ $claim != *@* ]] || has "${claim#*@}" "${MARKER[claims]}"; then echo "$claim"; fi
  done
}

is_listed() { [[ -n ${NONCE_OF[$1]:-} ]] || has "$1" "${OFFLINE[@]}"; }
is_replaced() { [[ -n ${OWNED[$1]:-} && -n ${NONCE_OF[$1]:-} && ${NONCE_OF[$1]} != "${ENTRY[$1/nonce]}" ]]; }

report_nonces() {
  local name
  for name in "${!OWNED[@]}"; do report keep "${ENTRY[$name/nonce]}"; done
}

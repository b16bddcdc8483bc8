# A component's ledger: the ConfigMap that says which Nodes and etcd members are its own. Format 1 has the keys
#   format, owner, role, pod-network
#   claims       the components that stand for it, as claims.sh describes them
#   add-ons      a digest of the add-ons as last applied
#   max-unavailable, offline   while a pool rolls: what its workers need to count the unavailable nodes
#   virtual-ip   its address, if it has one
#   node.NAME    nonce|address|taints that we set|its join token's id, after a + until spent|last settled stamp|providerID
#   ipv6.NAME    its IPv6 address, in a dual-stack cluster
# Its annotation pulumi-kubeadm/turn names the one step that may write it, and remove what it lists.

LEDGER_FIELDS=(nonce address taints token stamp provider)
declare -gA LEDGER=() ENTRY=() OWNED=() OTHER_OWNER=() OTHER_NONCE=() OTHER_IN_SERVICE=() ADDRESS_IN_LEDGERS=() OTHER_VIRTUAL_IP=()
declare -gA IPV6_IN_LEDGERS=() OTHER_CLAIMS=()

ledger_name() { echo "pulumi-kubeadm-$(sha256sum <<<"$ROLE ${OWNER:-}" | cut -c1-16)"; }

# read_ledgers [KUBECTL_FLAG...]
# shellcheck disable=SC2120
read_ledgers() {
  local rows own ledger key value field index values
  local -A owner_of=() claims_of=() ledger_of=()
  own=$(ledger_name)
  LEDGER=() ENTRY=() OWNED=() OTHER_OWNER=() OTHER_NONCE=() OTHER_IN_SERVICE=() ADDRESS_IN_LEDGERS=() OTHER_VIRTUAL_IP=()
  IPV6_IN_LEDGERS=() OTHER_CLAIMS=()
  # shellcheck disable=SC2016
  rows=$(kube get configmaps -n kube-system -l pulumi-kubeadm/ledger "$@" -o \
    'go-template={{range $map := .items}}{{range $key, $value := .data}}{{$map.metadata.name}} {{$key}} {{$value}}{{"\n"}}{{end}}{{end}}')
  while read -r ledger key value; do
    [[ $key != format || $value == 1 ]] || die "the ledger $ledger has format $value, which this version of pulumi-kubeadm cannot read. Update the package."
    if [[ $key == ipv6.* ]]; then
      IPV6_IN_LEDGERS[${key#ipv6.}]=$value
      continue
    elif [[ $key != node.* ]]; then
      [[ $key != claims ]] || claims_of[$ledger]=$value
      [[ $ledger != "$own" ]] || LEDGER[$key]=$value
      [[ $key != owner ]] || owner_of[$ledger]=$value
      # The keys come in order, so the owner is known by now.
      [[ $key != virtual-ip || $ledger == "$own" ]] || OTHER_VIRTUAL_IP[$value]=${owner_of[$ledger]}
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
      [[ -z ${values[4]} ]] || OTHER_IN_SERVICE[$key]=yes
    fi
  done <<<"$rows"
  for key in "${!ledger_of[@]}"; do
    ledger=${ledger_of[$key]}
    OTHER_OWNER[$key]=${owner_of[$ledger]} OTHER_CLAIMS[$key]=${claims_of[$ledger]:-}
  done
  LEDGERS_READ=yes
}

ledger_json() {
  local name field row
  printf '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"namespace":"kube-system","name":"%s",' "$(ledger_name)"
  [[ -z ${LEDGER_VERSION:-} ]] || printf '"resourceVersion":"%s",' "$LEDGER_VERSION"
  printf '"labels":{"pulumi-kubeadm/ledger":"%s"}},"data":{"format":"1","role":"%s",' "$ROLE" "$ROLE"
  for name in "${!OWNED[@]}"; do
    row=""
    for field in "${LEDGER_FIELDS[@]}"; do row+="|${ENTRY[$name/$field]:-}"; done
    printf '"node.%s":' "$name"
    json_text "${row#|}"
    printf ,
    [[ -z ${IPV6_IN_LEDGERS[$name]:-} ]] || printf '"ipv6.%s":"%s",' "$name" "${IPV6_IN_LEDGERS[$name]}"
  done
  for field in claims add-ons pod-network; do printf '"%s":"%s",' "$field" "${LEDGER[$field]:-}"; done
  for field in max-unavailable offline virtual-ip; do
    [[ -z ${LEDGER[$field]:-} ]] || printf '"%s":"%s",' "$field" "${LEDGER[$field]}"
  done
  printf '"owner":%s}}' "$(json_text "$OWNER")"
}

APPLY=(apply --server-side --force-conflicts --validate=false --field-manager=pulumi-kubeadm -f)
apply_objects() { kube "${APPLY[@]}" "$@"; }

# set_config_map NAMESPACE NAME --from-file=KEY=PATH...
set_config_map() {
  kube_once create configmap "$2" -n "$1" "${@:3}" --dry-run=client -o json >"$WORK/map.json"
  kube patch configmap "$2" -n "$1" --type merge --patch-file "$WORK/map.json"
}

# Sets LEDGER_VERSION and TURN_IN_LEDGER. Both are empty while there is no ledger.
read_ledger_turn() {
  local answer
  answer=$(kube_once get configmap -n kube-system "$(ledger_name)" --ignore-not-found \
    -o 'jsonpath={.metadata.resourceVersion} {.metadata.annotations.pulumi-kubeadm/turn}') || return
  read -r LEDGER_VERSION TURN_IN_LEDGER <<<"$answer"
}

turn_is_anothers() { [[ -n $TURN_IN_LEDGER && $TURN_IN_LEDGER != "$LEDGER_TURN" ]]; }

# A step that cannot tell must not go on removing either.
ledger_has_passed_on() {
  within 60 read_ledger_turn || return 0
  turn_is_anothers
}

# write_ledger COMMAND...
write_ledger() {
  if within 60 "$@"; then return; fi
  if grep -q "database space exceeded" "$WORK/attempt-$BASHPID"; then
    die "etcd is full, and takes no writes. Raise quota-backend-bytes in the control plane's etcd.extraArgs, and run pulumi up."
  fi
  die "the cluster took no write to the ledger $(ledger_name) within $(scaled 60) s. Run pulumi up again once the API works."
}

annotate_turn() {
  read_ledger_turn || return
  [[ -z $LEDGER_VERSION ]] || kube_once annotate configmap -n kube-system "$(ledger_name)" --overwrite "pulumi-kubeadm/turn=$LEDGER_TURN"
}

# Reads the ledgers in order to change ours. A step of an earlier run, on whichever member, can no longer do so.
open_ledger() {
  LEDGER_TURN=$(random_hex 8)
  write_ledger annotate_turn
  RUN_END_SIGNS+=(ledger_has_passed_on)
  read_ledgers
}

# The write names the version that was just read, so it fails if another step takes its turn in between.
apply_ledger() {
  read_ledger_turn || return
  if turn_is_anothers; then stop_step; fi
  ledger_json >"$WORK/ledger.json"
  kube_once "${APPLY[@]}" "$WORK/ledger.json"
}

save_ledger() { write_ledger apply_ledger; }

forget_node() {
  local field
  unset "OWNED[$1]"
  for field in "${LEDGER_FIELDS[@]}"; do unset "ENTRY[$1/$field]"; done
}

# A pool that is deleted together with its control plane cannot take its claim out, which lapses with the other's.
other_claims() {
  local claim live=()
  for claim in $(claims_without "$CLAIM" "${LEDGER[claims]:-}"); do
    if [[ $claim != *@* ]] || has "${claim#*@}" "${MARKER[claims]}"; then live+=("$claim"); fi
  done
  echo "${live[*]}"
}

is_in_ledger() { [[ -n ${OWNED[$1]:-} ]]; }
has_been_in_service() { [[ -n ${ENTRY[$1/stamp]:-} ]]; }
is_listed() { [[ -n ${NONCE_OF[$1]:-} ]] || has "$1" "${OFFLINE[@]}"; }
is_unlisted() { ! is_listed "$1"; }

# is_other_machine LISTED RECORDED: the machine that is listed under the first name is not the ledger's of the second.
is_other_machine() { [[ -n ${NONCE_OF[$1]:-} && ${NONCE_OF[$1]} != "${ENTRY[$2/nonce]}" ]]; }
is_replaced() { is_in_ledger "$1" && is_other_machine "$1" "$1"; }
is_leaving() { is_replaced "$1" || is_unlisted "$1"; }

report_nonces() {
  local name
  for name in "${!OWNED[@]}"; do report keep "${ENTRY[$name/nonce]}"; done
}

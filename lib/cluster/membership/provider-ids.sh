# A providerID names the machine behind a Node. No two Nodes may share one, and a Node's never changes.

# Sets MACHINE_ID to a form that can be compared. Only AWS's are written both with and without a zone.
# It prints nothing, since a subshell for each of 500 nodes would take seconds.
read_machine_id() { if [[ $1 == aws:* ]]; then MACHINE_ID=aws:${1##*/}; else MACHINE_ID=$1; fi; }

# True unless both are given and name different machines.
providers_agree() {
  local first
  [[ -n $1 && -n $2 ]] || return 0
  read_machine_id "$1"
  first=$MACHINE_ID
  read_machine_id "$2"
  [[ $first == "$MACHINE_ID" ]]
}

is_this_components() { [[ -n ${NONCE_OF[$1]:-} ]] || is_in_ledger "$1"; }
either_is_this_components() { is_this_components "$1" || is_this_components "$2"; }
comes_back_under_another_name() { is_in_ledger "$1" && is_unlisted "$1" && address_is_taken "$1"; }

check_provider_ids_differ() {
  local name id earlier
  local -A holder=()
  for name in "${!HAS_NODE[@]}" "${NODES[@]}"; do
    id=${NODE[$name/provider]:-}
    if [[ -z $id ]] || is_replaced "$name"; then id=${PROVIDER_OF[$name]:-}; fi
    if [[ -z $id ]] || comes_back_under_another_name "$name"; then continue; fi
    read_machine_id "$id"
    earlier=${holder[$MACHINE_ID]:-$name}
    if [[ $earlier != "$name" ]] && either_is_this_components "$name" "$earlier"; then
      problem "it and $earlier both have the providerID \"$id\". Nothing was deleted. Correct the program, or delete the Node that is wrong." "$name"
    fi
    holder[$MACHINE_ID]=$name
  done
}

check_provider_ids() {
  local name
  check_provider_ids_differ
  for name in "${NODES[@]}"; do
    is_replaced "$name" || providers_agree "${PROVIDER_OF[$name]}" "${NODE[$name/provider]:-}" ||
      problem "the program gives the providerID \"${PROVIDER_OF[$name]}\", but the Node has \"${NODE[$name/provider]}\", and Kubernetes never changes one. Nothing was deleted. Correct the program, or remove the node and add it again." "$name"
  done
}

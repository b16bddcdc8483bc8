# Applies, awaits and removes the add-ons that add-ons.ts describes. A change to one is kept only if rollouts.sh can prove it.

kubeadm_phase() { within 60 limited 300 kubeadm init phase "$@" --config "${KUBEADM_CONFIG:-$CONFIG/kubeadm.yaml}"; }

# add_on_is_due NAME KIND/NAME. The ledger holds a digest for each add-on, so that a run which changes none leaves them alone.
add_on_is_due() {
  has "$1:${ADD_ON_DIGEST[$1]}" "${LEDGER[add-ons]:-}" || return 0
  ! kube_once get -n kube-system "$2" >/dev/null
}

# note_add_on NAME DIGEST. The digest is 0 while a change is under way, so that whichever program comes next is applied.
note_add_on() {
  local entry entries=("$1:$2")
  for entry in ${LEDGER[add-ons]:-}; do [[ $entry == "$1":* ]] || entries+=("$entry"); done
  LEDGER["add-ons"]=${entries[*]}
  save_ledger
}

add_on_is_wanted() { [[ ${ADD_ON_DIGEST[$1]:-none} != none ]]; }
add_on_was_applied() { [[ " ${LEDGER[add-ons]:-}" == *" $1:"[0-9a-f]* ]]; }

# apply_kubeadm_add_on NAME KIND/NAME
apply_kubeadm_add_on() {
  kubeadm_phase addon "$1"
  add_on_existed || return 0
  restart_with_settings "$2"
  prove_add_on "$2" "${2#*/}" daemons_stay_up
}

# apply_own_add_on NAME KIND/NAME
apply_own_add_on() {
  apply_objects "$WORK/add-on.json"
  if add_on_existed && add_on_has_new_pods "$2"; then prove_add_on "$2" "${2#*/}" daemons_stay_up; fi
}

apply_add_on() {
  local workload=${ADD_ON_WORKLOAD[$1]}
  add_on_is_due "$1" "$workload" || return 0
  say "applying ${ADD_ON_TITLE[$1]}"
  note_add_on "$1" 0
  remember_add_on "$workload"
  if has "$1" "${KUBEADM_ADD_ONS[@]}"; then apply_kubeadm_add_on "$1" "$workload"; else apply_own_add_on "$1" "$workload"; fi
  note_add_on "$1" "${ADD_ON_DIGEST[$1]}"
}

# One that we never applied may be the user's own, and stays.
update_add_ons() {
  local name
  for name in "${ADD_ONS[@]}"; do
    printf %s "${ADD_ON_OBJECTS[$name]}" >"$WORK/add-on.json"
    if add_on_is_wanted "$name"; then
      apply_add_on "$name"
    elif add_on_was_applied "$name"; then
      kube delete -f "$WORK/add-on.json" --ignore-not-found
    fi
  done
}

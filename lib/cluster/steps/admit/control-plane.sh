# What `admit` does for the control plane alone. worker.sh has the same role_ functions.

# live_setting KEY, from the settings that kubeadm keeps in the cluster.
live_setting() {
  [[ -f $WORK/live ]] || kubeadm_settings >"$WORK/live"
  kubeadm_setting "$1" <"$WORK/live"
}

# FIXED maps each setting that cannot change to its value in the program.
check_fixed_settings() {
  local key live
  for key in "${!FIXED[@]}"; do
    live=$(live_setting "$key")
    [[ $live == "${FIXED[$key]}" ]] ||
      problem "$key is fixed for the life of a cluster. This one has \"$live\", and the program would make it \"${FIXED[$key]}\". Change it back, or make a new cluster." "$COMPONENT"
  done
  live=${LEDGER[pod-network]:-$POD_NETWORK_NAME}
  [[ $live == "$POD_NETWORK_NAME" ]] ||
    problem "podNetwork is fixed for the life of a cluster, since a change would cut off every running pod. This one has \"$live\". Change it back." "$COMPONENT"
  LEDGER[pod-network]=$live
  if [[ $ENCRYPT_SECRETS == no ]] && grep -qsE 'secret:|kms:' "$PKI/encryption.yaml"; then
    problem "encryptSecrets cannot be turned off, since the Secrets could no longer be read. Change it back." "$COMPONENT"
  fi
}

check_cluster_version() {
  local live name
  live=$(live_setting kubernetesVersion)
  live=${live#v}
  [[ $live != "$VERSION" ]] || return 0
  if is_older "$VERSION" "$live"; then
    problem "the cluster runs $live, and Kubernetes cannot go back to $VERSION. Set version to $live or later." "$COMPONENT"
  elif (($(minor_of "$VERSION") > $(minor_of "$live") + 1)); then
    problem "the cluster runs $live, and $VERSION skips a minor version. Go to 1.$(($(minor_of "$live") + 1)) first." "$COMPONENT"
  fi
  ((${#OFFLINE[@]} == 0)) || problem "the cluster cannot be upgraded while ${OFFLINE[*]} is offline. Bring it back or replace it first." "$COMPONENT"
  for name in "${!HAS_NODE[@]}"; do
    (($(minor_of "$VERSION") - $(minor_of "${NODE[$name/version]}") <= 3)) ||
      problem "it runs ${NODE[$name/version]}, more than three minor versions behind $VERSION. Upgrade its pool first." "$name"
  done
}

# leads_only_to ENDPOINT NAME
leads_only_to() { [[ $(getent ahosts "$(endpoint_host "$1")" | cut -d' ' -f1 | sort -u) == "${ENTRY[$2/address]}" ]]; }

check_not_endpoint() {
  leads_only_to "$API_ENDPOINT" "$1" || return 0
  if address_is_taken "$1"; then return; fi
  problem "controlPlaneEndpoint leads to this machine alone, so every node would lose the API with it. First change controlPlaneEndpoint or remove it, in a run of its own, or point $(endpoint_host "$API_ENDPOINT") at the machines that stay." "$1"
}

check_not_former_endpoint() {
  local endpoint
  is_moving endpoint || return 0
  read_progress
  for endpoint in $(former_endpoints); do
    leads_only_to "$endpoint" "$1" || continue
    problem "the endpoint is still moving away from this machine, so nodes or daemons would lose the API with it. First run pulumi up on every pool, and if that does not end the move, here with a new reconcile." "$1"
  done
}

# Where another machine has the address, one try is enough: it only has to show that the facts are wrong.
member_is_down() {
  local address=${ENTRY[$1/address]}
  [[ -n ${MEMBER_ID[$address]:-} ]] || return 0
  if address_is_taken "$1"; then
    ! etcd_is_healthy "$address"
  elif ! is_leaving "$1"; then
    etcd_stays_down "$address"
  else
    etcd_is_down "$address"
  fi
}

# A member whose etcd is down but whose kubelet runs still has pods, and is drained like a live one.
plan_departure() {
  check_not_endpoint "$1"
  if ! member_is_down "$1"; then
    check_not_former_endpoint "$1"
    if is_listed "$1"; then
      problem "a running control-plane member has this name, at ${ENTRY[$1/address]}. Give the new machine a new name: then it joins before the old one leaves." "$1"
    fi
  elif is_dead "$1" || ! answers "${ENTRY[$1/address]}" 10250; then
    DEAD+=("$1")
  else
    REPLACED+=("$1")
  fi
}

lacks_etcd_member() { [[ -z ${MEMBER_ID[${ADDRESS_OF[$1]}]:-} ]]; }
has_to_join() { is_replaced "$1" || lacks_etcd_member "$1" || is_stranger "$1"; }

# One that was never in service is a join that was cut off, which `join` clears away.
is_missed_by_etcd() { has_been_in_service "$1" && member_is_down "$1"; }

role_plan_changes() {
  local name down=() newcomers=() leaving=()
  check_fixed_settings
  check_cluster_version
  check_contested_objects
  check_corefile_is_unedited
  # An adopted cluster's add-ons have been found to be as the program describes them.
  LEDGER["add-ons"]=${LEDGER[add-ons]:-$ADOPTED_ADD_ONS}
  await_quorum
  for name in "${!OWNED[@]}"; do
    if is_leaving "$name"; then
      leaving+=("$name")
      plan_departure "$name"
    fi
  done
  plan_moves
  for name in "${NODES[@]}"; do
    if has_to_join "$name"; then newcomers+=("$name"); fi
  done
  ((${#newcomers[@]} + ${#leaving[@]})) || return 0
  for name in "${!OWNED[@]}"; do
    if ! has "$name" "${leaving[@]}" "${newcomers[@]}" && is_missed_by_etcd "$name"; then down+=("$name"); fi
  done
  ((${#down[@]})) || return 0
  if ((${#newcomers[@]})); then
    problem "etcd takes no new member while one is down, and ${down[*]} is. Bring it back or take it out of nodes, then ${newcomers[*]} can join." "$COMPONENT"
  elif ! is_majority $((${#NODES[@]} + ${#OFFLINE[@]} - ${#down[@]})) $((${#NODES[@]} + ${#OFFLINE[@]})); then
    problem "without ${leaving[*]}, etcd would have no quorum, because ${down[*]} is down. Bring it back or take it out of nodes." "$COMPONENT"
  fi
}

role_record_machine() { :; }
role_open_the_way() { record_moves; }

# Control-plane nodes join with the cluster's PKI, and need no token.
role_report_admission() { report_pki "$PKI"; }

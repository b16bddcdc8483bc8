# What `admit` asks of the control plane alone.

# FIXED maps kubeadm's name for each setting that cannot change to "ARGUMENT VALUE".
check_fixed_settings() {
  local key live encrypted=no
  for key in "${!FIXED[@]}"; do
    live=$(live_setting "$key")
    # An adopted cluster may have no endpoint on record yet.
    [[ $live == "${FIXED[$key]#* }" || $key$live == controlPlaneEndpoint ]] ||
      problem "${FIXED[$key]%% *} is fixed for the life of a cluster. This one has \"$live\", and the program would make it \"${FIXED[$key]#* }\". Change it back, or make a new cluster." "$COMPONENT"
  done
  live=${LEDGER[pod-network]:-$POD_NETWORK_NAME}
  [[ $live == "$POD_NETWORK_NAME" ]] ||
    problem "podNetwork is fixed for the life of a cluster, since a change would cut off every running pod. This one has \"$live\". Change it back." "$COMPONENT"
  LEDGER[pod-network]=$live
  [[ ! -f $PKI/encryption.yaml ]] || encrypted=yes
  [[ $encrypted == "$ENCRYPT_SECRETS" ]] || problem "encryptSecrets is fixed for the life of a cluster. Change it back." "$COMPONENT"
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

check_not_endpoint() {
  [[ $(getent ahosts "$API_HOST" | cut -d' ' -f1 | sort -u) == "${ENTRY[$1/address]}" ]] && ! address_is_taken "$1" || return 0
  problem "controlPlaneEndpoint leads to this machine alone, so every node would lose the API with it. Point $API_HOST at the machines that stay first." "$1"
}

# Where another machine has the address, one try is enough: it only has to show that the facts are wrong.
member_is_down() {
  local address=${ENTRY[$1/address]}
  [[ -n ${MEMBER_ID[$address]:-} ]] || return 0
  if address_is_taken "$1"; then
    ! etcd_is_healthy "$address"
  elif is_listed "$1" && ! is_replaced "$1"; then
    etcd_stays_down "$address"
  else
    etcd_is_down "$address"
  fi
}

# A member whose etcd is down but whose kubelet runs still has pods, and is drained like a live one.
plan_departure() {
  check_not_endpoint "$1"
  if ! member_is_down "$1"; then
    if is_listed "$1"; then
      problem "a running control-plane member has this name, at ${ENTRY[$1/address]}. Give the new machine a new name: then it joins before the old one leaves." "$1"
    fi
  elif is_dead "$1" || ! answers "${ENTRY[$1/address]}" 10250; then
    DEAD+=("$1")
  else
    REPLACED+=("$1")
  fi
}

plan_control_plane_changes() {
  local name down=() newcomers=() leaving=()
  check_fixed_settings
  check_cluster_version
  # An adopted cluster's add-ons have been found to be as the program describes them.
  LEDGER["add-ons"]=${LEDGER[add-ons]:-$ADOPTED_ADD_ONS}
  await_quorum
  for name in "${!OWNED[@]}"; do
    if is_replaced "$name" || ! is_listed "$name"; then
      leaving+=("$name")
      plan_departure "$name"
    fi
  done
  for name in "${NODES[@]}"; do
    if is_replaced "$name" || [[ -z ${MEMBER_ID[${ADDRESS_OF[$name]}]:-} || -z ${OWNED[$name]:-}${CLUSTER_OF[$name]} ]]; then
      newcomers+=("$name")
    fi
  done
  ((${#newcomers[@]} + ${#leaving[@]})) || return 0
  # One that never settled is a join that was cut off, which `join` clears away.
  for name in "${!OWNED[@]}"; do
    if ! has "$name" "${leaving[@]}" "${newcomers[@]}" && [[ -n ${ENTRY[$name/stamp]} ]] && member_is_down "$name"; then down+=("$name"); fi
  done
  ((${#down[@]})) || return 0
  if ((${#newcomers[@]})); then
    problem "etcd takes no new member while one is down, and ${down[*]} is. Bring it back or unlist it, then ${newcomers[*]} can join." "$COMPONENT"
  elif ! is_majority $((${#NODES[@]} + ${#OFFLINE[@]} - ${#down[@]})) $((${#NODES[@]} + ${#OFFLINE[@]})); then
    problem "without ${leaving[*]}, etcd would have no quorum, because ${down[*]} is down. Bring it back or unlist it." "$COMPONENT"
  fi
}

report_pki() {
  local name
  for name in "${SHARED_PKI[@]}"; do
    [[ ! -f $PKI/$name ]] || report pki "$name $(base64 -w0 "$PKI/$name")"
  done
}

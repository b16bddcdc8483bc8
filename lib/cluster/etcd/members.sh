# etcd's membership. ETCD_ENDPOINTS says whom to ask.

ETCD_ENDPOINTS=https://127.0.0.1:2379
declare -gA MEMBER_ID=() IS_LEARNER=()

etcd_at() {
  etcdctl --endpoints "$1" --cacert "$PKI/etcd/ca.crt" --cert "$PKI/etcd/healthcheck-client.crt" \
    --key "$PKI/etcd/healthcheck-client.key" --dial-timeout $((3 * TIMEOUT_FACTOR))s \
    --command-timeout $((${ETCD_SECONDS:-5} * TIMEOUT_FACTOR))s "${@:2}"
}

etcd_url() { echo "https://$(url_host "$1"):2379"; }

# A read that goes through the quorum. `endpoint health` would also fail for a full etcd, which still votes.
etcd_is_healthy() { etcd_at "$(etcd_url "$1")" get health >&2; }

# A member counts as down only after it has failed for some seconds.
etcd_is_down() { ! within 8 etcd_is_healthy "$1"; }

# Before a refusal, a member whose kubelet runs gets longer: its machine may just have booted.
etcd_stays_down() {
  etcd_is_down "$1" || return
  answers "$1" 10250 || return 0
  ! wait_for 90 "the etcd member at $1" etcd_is_healthy "$1"
}

# Fills MEMBER_ID and IS_LEARNER by address, since a member that never started has no name. Needs a quorum.
read_members() {
  local list id peer learner
  list=$(etcd_at "$ETCD_ENDPOINTS" member list) || return
  MEMBER_ID=() IS_LEARNER=()
  while IFS=, read -r id _ _ peer _ learner; do
    peer=${peer#*//}
    peer=${peer%:*}
    peer=${peer//[][]/}
    MEMBER_ID[$peer]=$id
    [[ $learner != *true ]] || IS_LEARNER[$peer]=yes
  done <<<"$list"
}

await_quorum() {
  await 90 "etcd to have a quorum" "More than half of the control-plane machines must run and reach each other on port 2380. Nothing was changed. If they are lost for good, run: npx pulumi-kubeadm restore FILE" read_members
}

# count_other_voters ADDRESS [TEST_FOR_DOWN] sets OTHER_VOTERS, HEALTHY_OTHERS and DOWN_OTHERS.
count_other_voters() {
  local address
  OTHER_VOTERS=0 HEALTHY_OTHERS=() DOWN_OTHERS=()
  for address in "${!MEMBER_ID[@]}"; do
    [[ $address != "$1" && -z ${IS_LEARNER[$address]:-} ]] || continue
    OTHER_VOTERS=$((OTHER_VOTERS + 1))
    if "${2:-etcd_stays_down}" "$address"; then DOWN_OTHERS+=("$address"); else HEALTHY_OTHERS+=("$address"); fi
  done
}

is_majority() { (($1 > $2 / 2)); }

# hand_over_leadership FROM TO spares the cluster an election. Only the leader accepts it.
hand_over_leadership() { etcd_at "$(etcd_url "$1")" move-leader "${MEMBER_ID[$2]}" 2>/dev/null || true; }

# True once a fresh list lacks the member. Until then it asks for the removal, and is false whatever etcd answered.
member_is_gone_or_remove() {
  read_members || return
  [[ -n ${MEMBER_ID[$1]:-} ]] || return 0
  etcd_at "$ETCD_ENDPOINTS" member remove "${MEMBER_ID[$1]}"
  return 1
}

# remove_member ADDRESS returns only when the others no longer list it.
remove_member() {
  await_quorum
  [[ -n ${MEMBER_ID[$1]:-} ]] || return 0
  say "removing the etcd member at $1"
  count_other_voters "$1"
  is_majority "${#HEALTHY_OTHERS[@]}" "$OTHER_VOTERS" ||
    die "without the member at $1, etcd would have no quorum, because ${DOWN_OTHERS[*]:-no other member} is down. It was not removed. Bring the others back or take them out of nodes first."
  hand_over_leadership "$1" "${HEALTHY_OTHERS[0]}"
  within 90 member_is_gone_or_remove "$1" || die "etcd did not let go of the member at $1 within $(scaled 90) s. Nothing was wiped. Run pulumi up again."
}

# For the timers. The lock in etcd lets one node at a time be disturbed, and ends with the process that holds it.
take_cluster_turn() {
  mkfifo "$WORK/turn"
  etcd_at "$ETCD_ENDPOINTS" lock --ttl 120 pulumi-kubeadm/renew >"$WORK/turn" &
  read -r -t "$(scaled 1200)" _ <"$WORK/turn" ||
    die "another node has been renewing its certificates or defragmenting for $(scaled 1200) s, or etcd is down."
}

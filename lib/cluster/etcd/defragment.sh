# etcd's file never shrinks by itself. Defragmenting rewrites it, and the member answers nobody meanwhile.

MIB=$((1024 * 1024))

# Half of the file is unused, and that is 100 MiB. Or the file nears the quota, and a tenth of it is unused.
defragmenting_is_worth_it() {
  local size unused quota
  etcd_answers || return
  size=${OWN_ETCD[DBSize]}
  unused=$((size - OWN_ETCD["DBSizeInUse"]))
  quota=$(etcd_quota)
  ((unused >= 100 * MIB && unused * 2 >= size)) || ((quota > 0 && size * 10 >= quota * 7 && unused * 10 >= size))
}

# Sets HEALTHY_OTHERS.
all_members_are_healthy() {
  read_members && count_other_voters "$NODE_IP" etcd_is_down && ((${#DOWN_OTHERS[@]} == 0)) && etcd_is_healthy "$NODE_IP"
}

# The new file is written beside the old one.
defragment_own_member() {
  local free needed
  etcd_answers
  needed=$((OWN_ETCD["DBSizeInUse"] * 12 / 10 / MIB + 1))
  free=$(df -BM --output=avail /var/lib/etcd/ | tail -n 1 | tr -d 'M ')
  ((free >= needed)) || die "defragmenting etcd takes $needed MiB on the disk of /var/lib/etcd, which has $free free. Make room there."
  ((${#HEALTHY_OTHERS[@]} == 0)) || hand_over_leadership "$NODE_IP" "${HEALTHY_OTHERS[0]}"
  say "defragmenting etcd, which uses $((OWN_ETCD["DBSizeInUse"] / MIB)) of its $((OWN_ETCD["DBSize"] / MIB)) MiB"
  ETCD_SECONDS=600 etcd_at "$(etcd_url "$NODE_IP")" defrag
  await 60 "etcd to be healthy again" "See its log with crictl logs." etcd_is_healthy "$NODE_IP"
}

# Run by a timer. It shares the renewal's turn, so that one member at a time is disturbed. A full etcd gives no turn.
defragment_on_schedule() {
  begin defragment
  use_stage
  defragmenting_is_worth_it && [[ -z $(etcd_alarms) ]] || return 0
  lock node
  take_cluster_turn
  if all_members_are_healthy; then defragment_own_member; fi
}

# What this node's etcd member says of itself: which cluster it holds, and whether it has room.

DEFAULT_ETCD_QUOTA=$((2 * 1024 * 1024 * 1024))

# Fills OWN_ETCD by etcdctl's names. It needs no quorum.
etcd_answers() {
  local status key value
  status=$(etcd_at "$(etcd_url "$NODE_IP")" endpoint status -w fields) || return
  declare -gA OWN_ETCD=()
  while read -r key _ value; do [[ -z $key ]] || OWN_ETCD[${key//\"/}]=$value; done <<<"$status"
}

note_etcd_identity() {
  etcd_answers || return 0
  echo "${OWN_ETCD[ClusterID]} ${OWN_ETCD[Revision]}" | write_file "$STATE/etcd-identity" 600
}

# An etcd that starts on another folder is healthy, and empty. With one member it even has the same cluster ID.
etcd_holds_our_data() {
  local cluster revision
  [[ -f $STATE/etcd-identity ]] || return 0
  read -r cluster revision <"$STATE/etcd-identity"
  within 10 etcd_answers && [[ ${OWN_ETCD[ClusterID]} == "$cluster" ]] && ((OWN_ETCD[Revision] >= revision))
}

etcd_alarms() { etcd_at "$(etcd_url "$NODE_IP")" alarm list | sed -n 's/.*alarm://p' | sort -u | xargs; }

# Call `etcd_answers` first, which fills OWN_ETCD. A negative quota means that etcd has none.
etcd_quota() { echo $((${OWN_ETCD[DBSizeQuota]:-0} == 0 ? DEFAULT_ETCD_QUOTA : ${OWN_ETCD[DBSizeQuota]:-0})); }

# A write is refused when it would pass the quota, and one may be as large as 1.5 MiB.
etcd_is_full() {
  local quota
  etcd_answers || return
  quota=$(etcd_quota)
  ((quota > 0 && OWN_ETCD[DBSize] + 1536 * 1024 > quota))
}

# etcd refuses writes until its alarm is disarmed, also once there is room again. A member that is still full raises it anew.
clear_space_alarm() {
  [[ $(etcd_alarms) == NOSPACE ]] || return 0
  if etcd_is_full; then return; fi
  say "disarming etcd's alarm, since it has room again"
  etcd_at "$(etcd_url "$NODE_IP")" alarm disarm || true
}

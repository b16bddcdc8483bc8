# What `pulumi-kubeadm defragment` asks of each control-plane member in turn.

# The API server drops old revisions every five minutes, but not while etcd takes no writes.
drop_old_revisions() {
  local answer
  say "dropping etcd's old revisions"
  answer=$(ETCD_SECONDS=600 etcd_at "$(etcd_url "$NODE_IP")" compaction --physical "${OWN_ETCD[Revision]}" 2>&1) ||
    [[ $answer == *"has been compacted"* ]] || { echo "$answer" && return 1; }
}

# The alarm is disarmed on the last member, since one that is still full would raise it again.
step_defragment() {
  begin_on_member defragment
  lock node
  etcd_answers || die "etcd does not answer here. See crictl ps -a and crictl logs."
  await_quorum
  count_other_voters "$NODE_IP" etcd_is_down
  if etcd_is_full || [[ $(etcd_alarms) == NOSPACE ]]; then drop_old_revisions; fi
  report before "${OWN_ETCD[DBSize]}"
  defragment_own_member
  if etcd_is_full; then
    die "etcd is still full: it holds $((OWN_ETCD[DBSize] / MIB)) MiB of live data. Raise quota-backend-bytes in etcd.extraArgs and run pulumi up."
  fi
  report after "${OWN_ETCD[DBSize]}"
  [[ $IS_LAST == no ]] || clear_space_alarm
}

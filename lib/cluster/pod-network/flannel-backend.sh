# Moves a running cluster to other settings of flannel. Nodes with different ones may not reach each other, so all
# change at once. The change is kept only if the network is then proved on every node.

# The oldest settings leave the default port out.
backend_has_changed() {
  local live port=',"Port":8472'
  live=$(field_of "configmap/$FLANNEL_DAEMON" '{.data.net-conf\.json}')
  [[ -n $live && ${live/$port/} != "${FLANNEL_SETTINGS/$port/}" ]]
}

flannel_change_is_seen() {
  local generation seen
  read -r generation seen <<<"$(field_of "daemonset/$FLANNEL_DAEMON" '{.metadata.generation} {.status.observedGeneration}')"
  [[ $seen == "$generation" ]]
}

replace_all_flannel_pods() {
  local revision
  within 120 flannel_change_is_seen && revision=$(current_revision "$FLANNEL_DAEMON") || return
  kube delete --raw "/api/v1/namespaces/kube-system/pods?labelSelector=k8s-app=$FLANNEL_DAEMON,controller-revision-hash!=$revision" >/dev/null
}

# Sets NETWORK_FAULT to why not.
backend_comes_up() {
  NETWORK_FAULT="flannel does not stay up."
  replace_all_flannel_pods && daemons_stay_up "$FLANNEL_DAEMON" "$FLANNEL_DAEMON" || return
  if ! run_on_every_node "follow flannel's settings" "$FLANNEL_FOLLOWER"; then
    NETWORK_FAULT="The devices and running pods on $UNFINISHED_NODES do not take them."
    return 1
  fi
  prove_whole_network
}

roll_back_backend() {
  local fault=$NETWORK_FAULT evidence outcome="The change was rolled back."
  evidence=$(why_pods_fail "k8s-app=$FLANNEL_DAEMON")
  say "rolling back, because the pod network does not work"
  put_back_add_on "daemonset/$FLANNEL_DAEMON"
  backend_comes_up || outcome="The change was rolled back, but the network still fails. $NETWORK_FAULT"
  skip_log_so_far
  echo "$evidence"
  die "the pod network does not work with the new settings of flannel. $fault $outcome" "$COMPONENT"
}

# The ledger has the entry "backend" while a change is under way, so that a later run finishes or undoes it.
update_flannel_backend() {
  local has_changed
  add_on_is_wanted flannel || return 0
  has_changed=$(yes_or_no backend_has_changed)
  [[ $has_changed == yes ]] || add_on_was_applied backend || return 0
  say "changing the settings of flannel on every node"
  read_daemons
  note_add_on backend 0
  remember_add_on "daemonset/$FLANNEL_DAEMON"
  printf %s "${ADD_ON_OBJECTS[flannel]}" >"$WORK/add-on.json"
  apply_objects "$WORK/add-on.json"
  restart_with_settings "daemonset/$FLANNEL_DAEMON"
  if ! backend_comes_up; then
    [[ $has_changed == no ]] || roll_back_backend
    die "the pod network does not work with the settings of flannel, which an earlier run has applied. $NETWORK_FAULT Remove the cause, or change flannel back." "$COMPONENT"
  fi
  note_add_on backend none
}

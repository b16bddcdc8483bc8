# Applies to a member what `prepare` has staged, with the drains and restarts that this takes.
# It does nothing where nothing differs.

link_moves() { [[ $(readlink "$2") == "$PROGRAMS"/* ]] && ! is_in_place "$1" "$2"; }
kubelet_upgrade_is_due() { is_pending kubelet-upgrade || link_moves kubelet /usr/local/bin/kubelet; }

# The kubelet will not start on checkpoints from another policy, and running pods hold CPUs and memory by the old one.
resource_policy() { grep -sE '^(cpuManagerPolicy|memoryManagerPolicy|reservedSystemCPUs):' "$1$CONFIG/kubelet.conf.d/50-node.conf" || true; }
resource_policy_moves() { [[ $(resource_policy "") != "$(resource_policy "$STAGE/kubelet")" ]]; }

pods_would_suffer() {
  kubelet_upgrade_is_due || maintenance_is_due || resource_policy_moves ||
    link_moves containerd /usr/local/bin/containerd || link_moves containerd /usr/local/bin/runc
}

node_will_be_disturbed() { pods_would_suffer || differs containerd || differs kubelet; }
was_installed_from_this_stage() { [[ $(cat "$STATE/installed") == "$STAMP" ]]; }

replace_kubelet() {
  if resource_policy_moves; then
    systemctl stop kubelet
    rm -f "$KUBELET_ROOT"/{cpu,memory}_manager_state
  fi
  update_kubelet
}

# The pending file holds the version once kubeadm has done its part, after which the new kubelet needs no API to start.
kubeadm_has_prepared_kubelet() { [[ $(cat "$STATE/pending/kubelet-upgrade" 2>/dev/null) == "$KUBELET_VERSION" ]]; }

upgrade_kubelet() {
  if kubelet_upgrade_is_due; then
    set_pending kubelet-upgrade
    say "upgrading the kubelet to $KUBELET_VERSION"
    run_upgrade node --skip-phases=preflight,control-plane,addon
    write_file "$STATE/pending/kubelet-upgrade" 600 <<<"$KUBELET_VERSION"
  fi
  role_replace_kubelet
  clear_pending kubelet-upgrade
}

# Not being Ready for want of a pod network is no fault of a node that has never had one.
node_is_back() {
  local ready='.status.conditions[?(@.type=="Ready")]' status networks=(/etc/cni/net.d/*)
  status=$(kube_once get node "$NODE_NAME" -o "jsonpath={.status.nodeInfo.kubeletVersion} {.status.nodeInfo.bootID} {$ready.status} {$ready.message}") || return
  echo "$status" >&2
  [[ $status == "v$KUBELET_VERSION $(boot_id) "* ]] && kubelet_is_up || return
  [[ $status == *" True "* ]] || [[ $status == *" False container runtime network not ready"* && ${#networks[@]} == 0 ]]
}

return_to_service() {
  is_pending return || return 0
  role_await_health
  await 300 "the node to be Ready" "See: journalctl -u kubelet" node_is_back
  if is_pending drain; then
    uncordon "$NODE_NAME"
    say "letting the node prove itself for $MIN_READY_SECONDS s"
    sleep "$MIN_READY_SECONDS"
    await 300 "the node to be Ready" "See: journalctl -u kubelet" node_is_back
  fi
  clear_pending drain
  clear_pending return
  prune_downloads
}

step_converge() {
  begin_on_node converge
  if is_state adopting; then take_over; fi
  is_state member || return 0
  # `init` and a pool's `join` leave the virtual IP to this step, which follows `admit`'s check and takes nodes in turn.
  if was_installed_from_this_stage; then
    update_virtual_ip
    return
  fi
  if role_leaves_it_to_join; then return; fi
  note_reboot
  update_quiet_groups
  role_reach_api
  role_plan
  if node_will_be_disturbed; then set_pending return; fi
  if pods_would_suffer; then role_drain; fi
  safe_point
  update_group commands run_pre_kubeadm_commands
  update_containerd
  start_endpoint
  role_update
  upgrade_kubelet
  update_virtual_ip
  start_timers
  note_stage_applied
  maintain
  return_to_service
}

# The only step that may disturb a member. It does nothing where nothing differs.

link_moves() { [[ $(readlink "$2") == "$PROGRAMS"/* ]] && ! is_in_place "$1" "$2"; }
kubelet_upgrade_is_due() { is_pending kubelet-upgrade || link_moves kubelet /usr/local/bin/kubelet; }
maintenance_is_due() { [[ -n $MAINTENANCE_REVISION && $MAINTENANCE_REVISION != "$(cat "$STATE/maintained")" ]]; }

# The kubelet will not start on checkpoints from another policy, and running pods hold CPUs and memory by the old one.
resource_policy() { grep -sE '^(cpuManagerPolicy|memoryManagerPolicy|reservedSystemCPUs):' "$1$CONFIG/kubelet.conf.d/50-node.conf" || true; }
resource_policy_moves() { [[ $(resource_policy "") != "$(resource_policy "$STAGE/kubelet")" ]]; }

pods_would_suffer() {
  kubelet_upgrade_is_due || maintenance_is_due || resource_policy_moves ||
    link_moves containerd /usr/local/bin/containerd || link_moves containerd /usr/local/bin/runc
}

drain_self() {
  local nodes
  if [[ $ROLE == control-plane ]]; then
    nodes=$(kube get nodes -o name)
    [[ $nodes == *$'\n'* ]] || return 0
  fi
  set_pending drain
  [[ $ROLE == control-plane ]] || await_room
  drain "$NODE_NAME"
}

upgrade_kubelet() {
  if kubelet_upgrade_is_due; then
    set_pending kubelet-upgrade
    say "upgrading the kubelet to $KUBELET_VERSION"
    run_upgrade node --skip-phases=preflight,control-plane,addon
  fi
  if resource_policy_moves; then
    systemctl stop kubelet
    rm -f "$KUBELET_ROOT"/{cpu,memory}_manager_state
  fi
  update_kubelet
  clear_pending kubelet-upgrade
}

boot_id() { cat /proc/sys/kernel/random/boot_id; }

# sshd is stopped first, so that the next step's connection can only reach the machine after it has booted.
reboot_machine() {
  local unit units=()
  say "rebooting"
  echo "$(boot_id) $MAINTENANCE_REVISION" | write_file "$STATE/rebooting" 600
  for unit in {ssh,sshd}.{socket,service}; do ! systemctl -q is-active "$unit" || units+=("$unit"); done
  # In case the reboot does not happen.
  systemd-run --quiet --collect --on-active=300 systemctl start "${units[@]}"
  systemd-run --quiet --collect --on-active=2 --timer-property=AccuracySec=100ms systemctl reboot
  systemctl stop "${units[@]}" || true
}

# Maintenance that ends in a reboot is done once that has happened.
note_reboot() {
  local boot
  [[ -f $STATE/rebooting ]] || return 0
  boot=$(<"$STATE/rebooting")
  [[ $boot == "$(boot_id) "* ]] || echo "${boot#* }" | write_file "$STATE/maintained" 600
  rm "$STATE/rebooting"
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
  [[ $ROLE == worker ]] || await_control_plane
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

maintain() {
  maintenance_is_due || return 0
  safe_point
  [[ ! -s $STAGE/maintenance/script ]] || run_user_script "$STAGE/maintenance/script" "the maintenance script"
  if [[ $MAINTENANCE_REBOOT == yes ]]; then
    safe_point
    reboot_machine
    exit 0
  fi
  echo "$MAINTENANCE_REVISION" | write_file "$STATE/maintained" 600
}

step_converge() {
  begin_on_node converge
  if is_state adopting; then take_over; fi
  is_state member && [[ $(cat "$STATE/installed") != "$STAMP" ]] || return 0
  if [[ $ROLE == control-plane ]] && was_evicted; then return; fi
  note_reboot
  update_quiet_groups
  [[ $ROLE == worker ]] || plan_control_plane
  if pods_would_suffer || differs containerd || differs kubelet; then set_pending return; fi
  if pods_would_suffer; then drain_self; fi
  safe_point
  update_group commands run_pre_kubeadm_commands
  update_containerd
  update_proxy
  if [[ $ROLE == worker ]]; then
    update_group files true
    update_group kubeadm true
  else
    # Static pods need a kubelet, and the one that is there may be what has to be mended.
    kubelet_is_up || kubelet_upgrade_is_due || update_kubelet
    update_control_plane
  fi
  upgrade_kubelet
  start_timers
  note_stage_applied
  maintain
  return_to_service
}

# Follows `converge` where there is maintenance, because a reboot ends that step's connection.
step_resume() {
  begin_on_node resume
  is_state member || return 0
  [[ ! -f $STATE/rebooting || $(<"$STATE/rebooting") != "$(boot_id) "* ]] ||
    die "the machine has not rebooted. Reboot it, and run pulumi up again."
  note_reboot
  return_to_service
}

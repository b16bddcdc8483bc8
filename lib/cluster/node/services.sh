# Starting containerd and the kubelet, and putting a change back when one does not come up with it.

show_journal() { journalctl -u "$1" -n 15 --no-pager -o cat || true; }
containerd_is_up() { crictl info >/dev/null; }
kubelet_is_up() { systemctl -q is-active kubelet && curl -fsS -m "$(scaled 2)" "$KUBELET_HEALTH_URL" >/dev/null; }

restart_unit() {
  systemctl daemon-reload
  systemctl reset-failed "$1" 2>/dev/null || true
  systemctl enable -q "$1"
  systemctl restart "$1"
}

service_is_up() { if [[ $1 == kubelet ]]; then kubelet_is_up; else containerd_is_up; fi; }

# A unit that systemd has had to start again twice is not going to come up.
is_up_or_failing() { service_is_up "$1" || (($(systemctl show "$1" -p NRestarts --value) >= 2)); }
restart_and_wait() { restart_unit "$1" && within 90 is_up_or_failing "$1" && service_is_up "$1"; }

# containerd comes up with a runtime that is not there, and running pods hide that until the next boot.
containerd_starts_sandbox() {
  local id
  printf '{"metadata":{"name":"pulumi-kubeadm-proof","namespace":"pulumi-kubeadm","uid":"%s"},"linux":{"cgroup_parent":"system.slice",%s}}' \
    "$(random_hex 8)" '"security_context":{"namespace_options":{"network":2}}' >"$WORK/sandbox.json"
  id=$(crictl --timeout "$(scaled 60)s" runp "$WORK/sandbox.json") || return
  # The kubelet may be quicker: it removes sandboxes that are not its own.
  crictl rmp --force "$id" || true
}

# The kubelet answers before it has set up its cgroups and managers, which can still make it exit.
kubelet_stays_up() {
  local restarts
  restarts=$(systemctl show kubelet -p NRestarts --value)
  sleep 4
  kubelet_is_up && [[ $(systemctl show kubelet -p NRestarts --value) == "$restarts" ]]
}

# undo_service NAME CAUSE
undo_service() {
  local outcome=""
  if [[ -s $STATE/previous/$1/list ]]; then
    roll_back_group "$1"
    outcome="The change was rolled back on this node."
    restart_and_wait "$1" &>/dev/null || outcome="The change was rolled back, but $1 is still down."
  fi
  die "$2${outcome:+ $outcome}"
}

# Containers belong to their shims and run on through either restart.
restart_service() {
  say "restarting $1"
  apply_group "$1"
  if restart_and_wait "$1"; then return; fi
  show_journal "$1"
  undo_service "$1" "$1 does not start with its new settings."
}

update_containerd() {
  if differs containerd; then restart_service containerd; fi
  if ! (pull_images); then undo_service containerd "$(sed "s/^$NODE_NAME: //" "$WORK/failure")"; fi
  if is_pending containerd && ! wait_for 15 "containerd to start a pod" containerd_starts_sandbox; then
    undo_service containerd "containerd cannot start a pod with its new settings."
  fi
  commit_group containerd
}

update_kubelet() {
  differs kubelet || return 0
  restart_service kubelet
  if ! within 20 kubelet_stays_up; then
    show_journal kubelet
    undo_service kubelet "kubelet does not start with its new settings."
  fi
  commit_group kubelet
}

# What was stopped by hand. Starting it disturbs nothing.
start_stopped_services() {
  local unit
  systemctl daemon-reload
  for unit in containerd $(endpoint_units) kubelet; do
    [[ ! -f /etc/systemd/system/$unit.service ]] || systemctl enable -q --now "$unit.service" || true
  done
}

start_timers() {
  local timer
  for timer in /etc/systemd/system/timers.target.wants/pulumi-kubeadm-*; do
    if has "${timer##*/}" "${TIMERS[@]}"; then continue; fi
    stop_units "${timer##*/}"
    # Its files went first, which systemd counts as a failure.
    systemctl reset-failed "$(basename "$timer" .timer).*"
    rm -f "$timer"
  done
  for timer in "${TIMERS[@]}"; do systemctl enable -q --now "$timer"; done
}

# The groups that no running process has to be told about.
update_quiet_groups() {
  update_group tools systemctl daemon-reload
  update_group cni true
  set_up_kernel
  forward_ipv6
}

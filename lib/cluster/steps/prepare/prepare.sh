# Checks a machine, marks it, and stages all that it should have. On a member it restarts only what is broken.

claim_machine() {
  local claims=${MARKER[claims]:-}
  has "$CLAIM" "$claims" || claims=${claims:+$claims }$CLAIM
  mark nonce "${MARKER[nonce]:-$(random_hex 16)}" owner "$OWNER" name "$NODE_NAME" role "$ROLE" ip "$NODE_IP" claims "$claims"
  echo "$TIMEOUT_FACTOR" | write_file "$STATE/timeout-factor" 600
  if [[ ! -e $STATE/applied/containerd ]]; then
    if systemctl -q is-active containerd || systemctl -q is-enabled containerd; then touch "$STATE/found-containerd"; fi
    [[ -n $(find /var/lib/containerd/ -mindepth 1 -maxdepth 1 ! -name lost+found) ]] || touch "$STATE/made-containerd"
  fi
}

# With new credentials for a mirror, a member's pulls can only work once `converge` has restarted containerd.
# New programs alone mend no pull, so a missing image then stops the run before any node is drained for them.
restart_may_mend_pulls() {
  differs containerd || return
  if is_pending containerd || ! containerd_is_up; then return 0; fi
  [[ -n $(changed_paths containerd | sed '\|^/usr/local/bin/|d') ]]
}

fetch_images() {
  update_group registry true
  if is_state blank; then
    update_containerd
    stage_endpoint
  elif restart_may_mend_pulls; then
    (pull_images) || true
  else
    within 30 containerd_is_up
    pull_images
  fi
}

drain_is_due() { is_state member && pods_would_suffer; }

report_facts() {
  local state=${MARKER[state]}
  if is_state member && was_evicted; then state=evicted; fi
  if is_state adopting; then state=member; fi
  report nonce "${MARKER[nonce]}"
  report state "$state"
  report nodeIP "$NODE_IP"
  [[ -z $NODE_IPV6 ]] || report nodeIPv6 "$NODE_IPV6"
  report mtu "$(mtu_at "$NODE_IP")"
  report pauseImage "$PAUSE_IMAGE"
  report stamp "$(random_hex 8)"
  report preparedAt "$(date -u +%FT%TZ)"
  report drainDue "$(yes_or_no drain_is_due)"
  if is_state member adopting; then report cluster "$(cluster_id)"; fi
  report_virtual_ip_use
  role_report_facts "$state"
}

# The machine had left the cluster when its wipe began, and is listed again.
finish_own_wipe() {
  is_state wiping && [[ ${MARKER[owner]} == "$OWNER" ]] || return 0
  wipe_machine
  # Bash remembers where it found the programs that the wipe has just removed.
  hash -r
  read_marker
}

# The steps on somebody else's machine are not asked to stop.
wait_for_machine() {
  read_marker
  if [[ ${MARKER[owner]:-} == "$OWNER" ]]; then take_turn node; else lock node; fi
  read_marker
}

mend_member() {
  start_stopped_services
  # A missing CA or a full disk is explained, or mended, by what follows.
  keep_cluster_id || true
  role_mend
  mend_pod_network
}

step_prepare() {
  begin prepare
  use_stage "$STATE/stages/$NODE_NAME/$(random_hex 4)"
  say "checking the machine"
  wait_for_machine
  finish_own_wipe
  check_ownership
  check_system
  stop_on_problems
  await_first_boot
  install_host_tools
  check_host
  stop_on_problems
  claim_machine
  UNDO=abandon_stage
  stage_rendered_files
  update_group trust update_trust_store
  if is_state blank; then
    update_group files true
    update_group commands run_pre_kubeadm_commands
    check_site
    stop_on_problems
    set_up_kernel
  fi
  role_check_services
  download_all
  stage_programs
  list_images
  stage_discovered_facts
  stage_ipv6_settings
  stage_resolver
  stage_virtual_ip
  install_scripts
  if is_state member; then
    check_stage_against_member
    check_new_endpoint
  fi
  note_chosen_folders
  if is_state member; then mend_member; fi
  if is_state adopting; then report_found; else fetch_images; fi
  report_facts
  UNDO=true
  publish_stage
}

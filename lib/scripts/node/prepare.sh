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

# Later steps and the timers see a new stage only once it is whole.
publish_stage() {
  local folder
  note_stage_unapplied
  find "$STAGE" -type f -exec sync -d {} +
  mkdir -p "$STATE/staged"
  ln -sfn "$STAGE" "$STATE/stages/.link"
  mv -fT "$STATE/stages/.link" "$STATE/staged/$NODE_NAME"
  for folder in "$STATE/stages/$NODE_NAME"/*; do [[ $folder == "$STAGE" ]] || rm -rf "$folder"; done
}

# Pulumi keeps no trace of a failed step, so undoing the edit would not run this one again.
abandon_stage() {
  rm -rf "$STAGE"
  use_stage
  [[ -d $STAGE ]] || return 0
  update_group trust update_trust_store
  update_group registry true
}

# FILES maps "GROUP MODE PATH" to the text.
stage_rendered_files() {
  local key group mode path index
  mkdir -p "$STAGE"
  for key in "${!FILES[@]}"; do
    IFS=' ' read -r group mode path <<<"$key"
    printf %s "${FILES[$key]}" | stage "$group" "$path" "$mode"
  done
  for index in "${!TRUSTED_CAS[@]}"; do
    printf %s "${TRUSTED_CAS[index]}" | stage trust "$(trust_folder)/pulumi-kubeadm-$index.crt" 644
  done
  printf %s "$IMAGES_CONFIG" >"$STAGE/images.yaml"
}

# link_programs GROUP FOLDER DOWNLOAD...
link_programs() {
  local group=$1 folder=$2 name program
  shift 2
  for name in "$@"; do
    for program in "$(folder_of "$name")"/*; do stage_link "$group" "$folder/${program##*/}" "$program"; done
  done
}

stage_programs() {
  local host
  link_programs tools /usr/local/bin kubeadm kubectl crictl
  [[ $ROLE == worker ]] || link_programs tools /usr/local/bin etcdctl
  link_programs cni /opt/cni/bin cniPlugins
  link_programs containerd /usr/local/bin containerd runc
  link_programs kubelet /usr/local/bin kubelet
  for host in "${!PLUGIN_FOR[@]}"; do
    stage_link kubelet "$CONFIG/credential-providers/${PLUGIN_FOR[$host]}" "$(folder_of "${PLUGIN_DOWNLOAD[$host]}")/${PLUGIN_DOWNLOAD[$host]}"
  done
}

# kubeadm would give every node the first one's resolver, which only those with systemd-resolved have.
stage_resolver() {
  printf '%s\n' "apiVersion: kubelet.config.k8s.io/v1beta1" "kind: KubeletConfiguration" "resolvConf: $(default_resolver)" |
    stage kubelet "$CONFIG/kubelet.conf.d/40-resolver.conf" 600
}

# The two facts that only the machine knows go at the end of their files, so that no user's text is searched or replaced.
stage_discovered_facts() {
  local kubeadm=$STAGE/kubeadm$CONFIG
  printf '\n[plugins."io.containerd.cri.v1.images".pinned_images]\nsandbox = "%s"\n' "$PAUSE_IMAGE" >>"$STAGE/containerd/etc/containerd/config.toml"
  echo "NODE_IP=$NODE_IP" | stage kubelet "$CONFIG/node.env" 644
  if [[ $ROLE == control-plane ]]; then
    echo "localAPIEndpoint: {advertiseAddress: \"$NODE_IP\"}" >>"$kubeadm/kubeadm.yaml"
    echo "controlPlane: {localAPIEndpoint: {advertiseAddress: \"$NODE_IP\"}}" >>"$kubeadm/join.yaml"
  fi
}

# Later steps and the timers run this file, and so need not carry the scripts or the settings. See also operator/settings.sh.
install_scripts() {
  {
    echo "$SCRIPTS"
    declare -p "${SETTINGS[@]}" ARCH NODE_IP PAUSE_IMAGE IMAGES
    # shellcheck disable=SC2016
    echo '"$@"'
  } | write_file "$STAGE/node.sh" 600
}

# With new credentials for a mirror, a member's pulls can only work once `converge` has restarted containerd.
fetch_images() {
  update_group registry true
  if is_state blank; then
    update_containerd
    [[ -z $PROXY_IMAGE ]] || unpack_proxy
  elif differs containerd; then
    (pull_images) || true
  else
    within 30 containerd_is_up
    pull_images
  fi
}

# A token of the form that bootstrap tokens have. It opens nothing until `admit` registers it.
make_token() { echo "$(random_hex 3).$(random_hex 8)" | write_file "$STATE/token" 600; }

report_facts() {
  local state=${MARKER[state]}
  if is_state member && was_evicted; then state=evicted; fi
  if is_state adopting; then state=member; fi
  report nonce "${MARKER[nonce]}"
  report state "$state"
  report nodeIP "$NODE_IP"
  report mtu "$(mtu_at "$NODE_IP")"
  report pauseImage "$PAUSE_IMAGE"
  report stamp "$(random_hex 8)"
  report preparedAt "$(date -u +%FT%TZ)"
  report drainDue "$(if is_state member && pods_would_suffer; then echo yes; else echo no; fi)"
  if is_state member adopting; then report cluster "$(cluster_id "$PKI/ca.crt")"; fi
  if [[ $ROLE == worker && $state != member ]]; then
    make_token
    report token "$(<"$STATE/token")"
  fi
  if [[ $ROLE == control-plane && $state == member ]] && within 5 static_pod_is_healthy kube-apiserver >/dev/null; then
    report serving yes
  fi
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

check_against_member() {
  check_folders_stay
  stop_on_problems
  keep_equivalent_containerd_settings
}

mend_member() {
  start_stopped_services
  if [[ $ROLE == control-plane ]]; then
    revive_static_pods
    renew_expired_certificates
    give_first_aid
  fi
  mend_pod_range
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
  download_all
  stage_programs
  list_images
  stage_discovered_facts
  stage_resolver
  install_scripts
  if is_state member; then check_against_member; fi
  note_chosen_folders
  if is_state member; then mend_member; fi
  if is_state adopting; then report_found; else fetch_images; fi
  report_facts
  UNDO=true
  publish_stage
}

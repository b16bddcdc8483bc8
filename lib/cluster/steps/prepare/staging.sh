# Builds a node's stage: the files, programs and scripts that it should have, in a folder beside what it runs now.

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

# Puts back what a failed `prepare` has changed. Pulumi keeps no trace of a failed step, and might not run it again.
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
  echo "NODE_IP=$NODE_IP${NODE_IPV6:+,$NODE_IPV6}" | stage kubelet "$CONFIG/node.env" 644
  if [[ $ROLE == control-plane ]]; then
    echo "localAPIEndpoint: {advertiseAddress: \"$NODE_IP\"}" >>"$kubeadm/kubeadm.yaml"
    echo "controlPlane: {localAPIEndpoint: {advertiseAddress: \"$NODE_IP\"}}" >>"$kubeadm/join.yaml"
  fi
}

# Later steps and the timers run this file, and so need not carry the scripts or the settings. records/node-settings.ts lists those.
install_scripts() {
  {
    echo "$SCRIPTS"
    declare -p "${SETTINGS[@]}"
    # shellcheck disable=SC2016
    echo '"$@"'
  } | write_file "$STAGE/node.sh" 600
}

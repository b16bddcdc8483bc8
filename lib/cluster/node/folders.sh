# The folders in which containerd and the kubelet keep their data. The user may choose them, but not move them under
# running pods: the old processes would run on, and every pod would run twice.

CONTAINERD_SETTINGS=/etc/containerd/config.toml
HOW_TO_MOVE_DATA="Undo the edit. To move the data, remove the node in one run and add it in the next."

# containerd_settings FILE, as our containerd reads them: with its drop-ins and defaults, and an older format brought up to date.
containerd_settings() { "$STAGE/containerd/usr/local/bin/containerd" --config "$1" config dump; }

# The kubelet's last --root-dir, from its unit under ROOT.
kubelet_root_flag() {
  grep -soE -- '--root[-_]dir=[^"]*' "$1/etc/systemd/system/kubelet.service.d/90-pulumi-kubeadm.conf" |
    sed -E 's|.*dir=||; s|/+$||; \|^/var/lib/kubelet$|d' | tail -n 1 || true
}

# Leaves containerd's settings as it reads them in $WORK/live.toml and $WORK/staged.toml. False if the two files are
# the same, or if containerd cannot read one of them.
dump_changed_containerd_settings() {
  local staged=$STAGE/containerd$CONTAINERD_SETTINGS
  if same_text "$CONTAINERD_SETTINGS" "$staged"; then return 1; fi
  containerd_settings "$CONTAINERD_SETTINGS" >"$WORK/live.toml" && containerd_settings "$staged" >"$WORK/staged.toml"
}

folders_in() { sed -nE '/^(root|state) = /p' "$1" | xargs; }

# Here and for the kubelet, a change that was begun and cut off must remain possible to undo.
check_containerd_folders_stay() {
  local live wanted
  live=$(folders_in "$WORK/live.toml")
  wanted=$(folders_in "$WORK/staged.toml")
  is_pending containerd || [[ $live == "$wanted" ]] ||
    failed DataFolder "containerd runs with $live, and cannot change to $wanted under its pods. $HOW_TO_MOVE_DATA"
}

check_kubelet_folder_stays() {
  local live wanted
  live=$(kubelet_root_flag "")
  wanted=$(kubelet_root_flag "$STAGE/kubelet")
  is_pending kubelet || [[ $live == "$wanted" ]] ||
    failed DataFolder "the kubelet's root-dir is ${live:-/var/lib/kubelet}, and cannot change to ${wanted:-/var/lib/kubelet} under its pods. $HOW_TO_MOVE_DATA"
}

# A GPU toolkit that adds a drop-in also saves config.toml in its own layout. That is no change, and costs no restart.
keep_equivalent_containerd_settings() {
  local staged=$STAGE/containerd$CONTAINERD_SETTINGS
  same_text "$WORK/live.toml" "$WORK/staged.toml" || return 0
  cat "$CONTAINERD_SETTINGS" >"$staged"
  chmod --reference="$staged" "$CONTAINERD_SETTINGS"
}

check_stage_against_member() {
  local containerd_changes=no
  if dump_changed_containerd_settings; then
    containerd_changes=yes
    check_containerd_folders_stay
  fi
  check_kubelet_folder_stays
  stop_on_problems
  if [[ $containerd_changes == yes ]]; then keep_equivalent_containerd_settings; fi
}

# note_folder NAME PATH DEFAULT, for the wipe, which runs without the program.
note_folder() { [[ $2 == "$3" ]] || echo "$2" | write_file "$STATE/folders/$1" 600; }

# What another containerd has left in the chosen folder is not ours to wipe.
note_chosen_folders() {
  local found=("$CONTAINERD_ROOT"/io.containerd.*)
  # No kubelet of ours has run here yet, so an earlier choice means nothing.
  if is_state blank adopting; then rm -f "$STATE"/folders/kubelet{,-pki}; fi
  note_folder kubelet "$KUBELET_ROOT" /var/lib/kubelet
  note_folder kubelet-pki "$KUBELET_PKI" /var/lib/kubelet/pki
  ((${#found[@]})) || note_folder containerd "$CONTAINERD_ROOT" /var/lib/containerd
}

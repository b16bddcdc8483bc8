# The folders in which containerd and the kubelet keep their data. The user may choose them, but not move them under
# running pods: the old processes would run on, and every pod would run twice.

# containerd_settings FILE, as our containerd reads them: with its drop-ins and defaults, and an older format brought up to date.
containerd_settings() { "$STAGE/containerd/usr/local/bin/containerd" --config "$1" config dump; }
containerd_folders() { containerd_settings "$1" | sed -nE '/^(root|state) = /p' | xargs; }

# The kubelet's last --root-dir, from its unit under ROOT.
kubelet_root_flag() {
  grep -soE -- '--root[-_]dir=[^"]*' "$1/etc/systemd/system/kubelet.service.d/90-pulumi-kubeadm.conf" |
    sed -E 's|.*dir=||; s|/+$||; \|^/var/lib/kubelet$|d' | tail -n 1 || true
}

# A change that was begun and cut off must remain possible to undo.
check_folders_stay() {
  local live wanted advice="Undo the edit. To move the data, remove the node in one run and add it in the next."
  if ! is_pending containerd && live=$(containerd_folders /etc/containerd/config.toml) &&
    wanted=$(containerd_folders "$STAGE/containerd/etc/containerd/config.toml") && [[ $live != "$wanted" ]]; then
    failed DataFolder "containerd runs with $live, and cannot change to $wanted under its pods. $advice"
  fi
  live=$(kubelet_root_flag "")
  wanted=$(kubelet_root_flag "$STAGE/kubelet")
  is_pending kubelet || [[ $live == "$wanted" ]] ||
    failed DataFolder "the kubelet's root-dir is ${live:-/var/lib/kubelet}, and cannot change to ${wanted:-/var/lib/kubelet} under its pods. $advice"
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

# A GPU toolkit that adds a drop-in also saves config.toml in its own layout. That is no change, and costs no restart.
keep_equivalent_containerd_settings() {
  local live=/etc/containerd/config.toml staged=$STAGE/containerd/etc/containerd/config.toml
  ! same_text "$live" "$staged" && containerd_settings "$live" >"$WORK/live.toml" && containerd_settings "$staged" >"$WORK/staged.toml" &&
    same_text "$WORK/live.toml" "$WORK/staged.toml" || return 0
  cat "$live" >"$staged"
  chmod --reference="$staged" "$live"
}

# Gives a machine back as it was found. wipe.sh decides whether that may happen.

# On a full disk, nothing can be written until something is deleted. A later `prepare` makes all of these again.
make_room() { rm -rf "$STATE"/{logs,stages,staged} "$PROGRAMS"/kubeadm-*; }

# The folder that the user chose may hold other things too.
empty_chosen_containerd_folder() {
  local folder
  [[ -f $STATE/folders/containerd ]] || return 0
  for folder in "$(<"$STATE/folders/containerd")"/{io.containerd.*,tmpmounts}; do empty_folder "$folder"; done
}

wipe_machine() {
  local list path
  say "wiping the machine"
  make_room
  # A machine that never began to join has no Kubernetes of ours: whatever is there is somebody else's.
  if has_begun_to_join; then
    mark state wiping
    reset_kubernetes
    unlink_root_kubeconfig
  fi
  if [[ -e $STATE/applied/containerd ]]; then stop_units containerd.service; fi
  if [[ -e $STATE/made-containerd ]]; then empty_folder /var/lib/containerd; fi
  empty_chosen_containerd_folder
  for list in "$STATE"/applied/*; do
    while IFS= read -r path; do give_back "$path"; done <"$list"
  done
  [[ ! -e $STATE/applied/trust ]] || update_trust_store
  remove_virtual_ip
  remove_etcd_user
  keep_local_volumes
  systemctl daemon-reload
  [[ ! -e $STATE/found-containerd ]] || systemctl enable --now containerd || true
  rm -rf "$CONFIG" "$PROGRAMS"
  # The marker goes last, so that a wipe that is cut off can be repeated.
  find "$STATE" -mindepth 1 ! -path "$STATE/marker" -delete
  rm -rf "$STATE"
  sync
}

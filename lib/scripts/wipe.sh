# Gives a machine back as it was found. MODE says on whose authority; only a marked machine is ever touched.

wipe_machine() {
  local list path
  say "wiping the machine"
  # A machine that never began to join has no Kubernetes of ours: whatever is there is somebody else's.
  if ! is_state blank adopting; then
    mark state wiping
    reset_kubernetes
  fi
  if [[ -e $STATE/applied/containerd ]]; then stop_units containerd.service; fi
  if [[ -e $STATE/made-containerd ]]; then empty_folder /var/lib/containerd; fi
  for list in "$STATE"/applied/*; do
    while IFS= read -r path; do give_back "$path"; done <"$list"
  done
  [[ ! -e $STATE/applied/trust ]] || update_trust_store
  systemctl daemon-reload
  [[ ! -e $STATE/found-containerd ]] || systemctl enable --now containerd || true
  rm -rf "$CONFIG" "$PROGRAMS"
  # The marker goes last, so that a wipe that is cut off can be repeated.
  find "$STATE" -mindepth 1 ! -path "$STATE/marker" -delete
  rm -rf "$STATE"
  sync
  report result wiped
}

destroy_machine() {
  local others
  others=$(without "$CLAIM" "${MARKER[claims]}")
  if [[ -z $others ]]; then
    wipe_machine
  else
    mark claims "$others"
    report result shared
  fi
}

release_machine() {
  if has "${MARKER[nonce]}" "$KEEP" || [[ ${MARKER[name]} != "$NODE_NAME" ]]; then
    report result kept
  elif [[ $MODE == stop ]]; then
    stop_units kubelet.service
    report result stopped
  else
    wipe_machine
  fi
}

step_wipe() {
  begin wipe
  [[ $MODE == inspect ]] || lock node
  read_marker
  if [[ -z ${MARKER[nonce]:-} ]]; then
    report result blank
    return
  fi
  report owner "${MARKER[owner]}"
  report name "${MARKER[name]}"
  report role "${MARKER[role]}"
  report member "$(if is_state member; then echo yes; else echo no; fi)"
  if [[ $MODE == inspect ]]; then
    report result inspected
  elif [[ $MODE == reset ]]; then
    wipe_machine
  elif ! has "$CLAIM" "${MARKER[claims]}"; then
    report result foreign
  elif [[ $MODE == destroy ]]; then
    destroy_machine
  else
    release_machine
  fi
}

# Gives a member a keyring. All files are made aside first, so that an installation that is cut off can be finished.

NEW_KEYS=/etc/kubernetes/pulumi-kubeadm-new-keys

# write_pki_files FOLDER. PKI_FILES maps names under it to their text.
write_pki_files() {
  local name mode
  for name in "${!PKI_FILES[@]}"; do
    mode=600
    [[ $name != *.crt ]] || mode=644
    printf %s "${PKI_FILES[$name]}" | write_file "$1/$name" "$mode"
  done
}

make_new_keys_aside() {
  local part=$NEW_KEYS.part
  rm -rf "$part"
  install -d -m 700 "$part"
  cp -a "$PKI/." "$part/pki"
  cp -a /etc/kubernetes/*.conf "$part/"
  rm -f "$part/kubelet.conf" "$part/pki/${CLUSTER_ID_FILE##*/}"
  write_pki_files "$part/pki"
  [[ $REISSUES == no ]] || kubeadm_aside /etc/kubernetes "$part" certs renew all
  complete_certificates "$part"
  echo "${RESTARTS_FOR_KEYS[*]}" >"$part/restarts"
  find "$part" -type f -exec sync -d {} +
  mv -T "$part" "$NEW_KEYS"
}

# The record comes last, so that it never names keys which are not there yet.
new_key_files() {
  find "$NEW_KEYS" -type f ! -name restarts ! -name pulumi-kubeadm-keys.json -printf '%P\n' | sort
  echo pki/pulumi-kubeadm-keys.json
}

# The pods stay pending until they have restarted with the files.
put_new_keys_in_place() {
  local pod path
  [[ -d $NEW_KEYS ]] || return 0
  for pod in $(<"$NEW_KEYS/restarts"); do set_pending "$pod"; done
  record_cluster_id "$(cluster_id)" "$NEW_KEYS/pki/ca.crt"
  while IFS= read -r path; do
    same_text "$NEW_KEYS/$path" "/etc/kubernetes/$path" || put "$NEW_KEYS/$path" "/etc/kubernetes/$path"
  done < <(new_key_files)
  sync
  mv -T "$NEW_KEYS" "$NEW_KEYS.part"
  rm -rf "$NEW_KEYS.part"
}

install_keys() {
  revive_static_pods
  if has etcd "${RESTARTS_FOR_KEYS[@]}" || is_pending etcd; then require_spare_vote; fi
  safe_point
  # A backup copies the keys and then takes its snapshot, and must find them the same throughout.
  lock backup
  make_new_keys_aside
  put_new_keys_in_place
  [[ -n $(pending_static_pods) ]] || return 0
  render_manifests
  restart_static_pods "$WORK/manifests"
  note_manifests
}

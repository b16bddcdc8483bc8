# What all steps on a control-plane node share. worker.sh has the same functions.

role_choose_credentials() { use_admin_credentials; }

role_note_installed() {
  complete_certificates /etc/kubernetes
  forget_restart
  note_manifests
  link_root_kubeconfig
  update_etcd_user
}

# Points ETCD_ENDPOINTS at the other control-plane nodes. False if there are none.
ask_peers() {
  local address peers urls=()
  if [[ -v API_SERVERS ]]; then peers=("${API_SERVERS[@]}"); else mapfile -t peers <"$STATE/backends"; fi
  for address in "${peers[@]}"; do
    [[ $address == "$NODE_IP" ]] || urls+=("$(etcd_url "$address")")
  done
  ETCD_ENDPOINTS=$(IFS=, && echo "${urls[*]}")
  ((${#urls[@]}))
}

# Only a definite answer counts: a quorum of the others lists no member at this address.
was_evicted() (
  if etcd_is_healthy "$NODE_IP" 2>/dev/null; then return 1; fi
  ask_peers && read_members && [[ -z ${MEMBER_ID[$NODE_IP]:-} ]]
)

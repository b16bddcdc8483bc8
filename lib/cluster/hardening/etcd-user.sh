# The CIS benchmark wants etcd's folder to belong to a user of that name. etcd itself runs as root, as kubeadm has it.

give_folder_to_etcd_user() {
  if ! id etcd; then
    : >"$STATE/made-etcd-user"
    useradd --system --user-group --no-create-home --home-dir /nonexistent --shell /usr/sbin/nologin etcd
  fi
  chown etcd:etcd /var/lib/etcd/
}

remove_etcd_user() {
  [[ -e $STATE/made-etcd-user ]] || return 0
  [[ ! -d /var/lib/etcd ]] || chown root:root /var/lib/etcd/
  if id etcd; then userdel etcd; fi
  rm "$STATE/made-etcd-user"
}

# The oldest settings do not have HARDENING.
update_etcd_user() { if [[ ${HARDENING:-} == cis ]]; then give_folder_to_etcd_user; else remove_etcd_user; fi; }

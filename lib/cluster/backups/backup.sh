# A backup is one archive with all that a restore needs.
# Format 1 holds: format, cluster (its identity), version (of Kubernetes), snapshot.db and pki/.
# Where the API server has the user's own encryption configuration, that is in it as pki/own-encryption.yaml.
# An empty file, canary, says that the snapshot has the Secret which proof.sh looks for.

BACKUPS=$STATE/backups

pack_own_encryption() {
  local own
  own=$(own_encryption_file "$(working_manifest kube-apiserver)") && [[ -f $own ]] || return 0
  cp "$own" "$1/own-encryption.yaml"
}

pack_backup() {
  local content=$1/content names=(format cluster version snapshot.db pki)
  if [[ ${HAS_CANARY:-no} == yes ]] && install -D -m 600 /dev/null "$content/canary"; then names+=(canary); fi
  mkdir -p "$content" && cp -a "$PKI" "$content/pki" && pack_own_encryption "$content/pki" &&
    echo 1 >"$content/format" && cluster_id >"$content/cluster" &&
    manifest_version "$(working_manifest kube-apiserver)" >"$content/version" &&
    ETCD_SECONDS=900 etcd_at "$ETCD_ENDPOINTS" snapshot save "$content/snapshot.db" &&
    etcdutl snapshot status "$content/snapshot.db" &&
    (umask 077 && tar -C "$content" -czf "$1/archive" "${names[@]}") &&
    sync -d "$1/archive" && tar -tzf "$1/archive" >/dev/null
}

# take_backup KIND KEEP sets ARCHIVE. Older backups of that kind go only after the new one is whole.
take_backup() {
  local part=$BACKUPS/.part
  lock backup
  ARCHIVE=$BACKUPS/$(date -u +%Y%m%dT%H%M%SZ)-$1.tar.gz
  say "backing up etcd to $ARCHIVE"
  rm -rf "$part"
  if ! pack_backup "$part"; then
    rm -rf "$part"
    die "the etcd backup failed. The older ones are as they were. Check that etcd runs here, and that $BACKUPS has room for twice its size."
  fi
  mv "$part/archive" "$ARCHIVE"
  rm -rf "$part"
  printf '%s\n' "$BACKUPS"/*-"$1".tar.gz | head -n "-$2" | xargs -r rm
}

run_after_snapshot() { [[ ! -s $CONFIG/after-snapshot ]] || run_user_script "$CONFIG/after-snapshot" "etcdBackup.afterSnapshot" "$ARCHIVE"; }

# Run by a timer. Neither an API that is down nor a bucket that fails keeps the rest from being done.
back_up_on_schedule() {
  begin backup
  use_stage
  if has pulumi-kubeadm-prove.timer "${TIMERS[@]}" && plant_canary; then HAS_CANARY=yes; fi
  take_backup scheduled "$KEPT_BACKUPS"
  UNDO=run_after_snapshot
  [[ -z $BUCKET ]] || send_to_bucket
  UNDO=true
  run_after_snapshot
}

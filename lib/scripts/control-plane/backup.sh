# A backup is one archive with all that a restore needs. Format 1 holds: format, cluster, snapshot.db and pki/.

KEPT_BACKUPS=3

# take_backup LABEL. Older backups go only after the new one is whole.
take_backup() {
  local folder=$STATE/backups archive
  archive=$folder/$(date -u +%Y%m%dT%H%M%SZ)-$1.tar.gz
  say "backing up etcd to $archive"
  rm -rf "$folder/.part"
  mkdir -p "$folder/.part/content"
  echo 1 >"$folder/.part/content/format"
  cluster_id "$PKI/ca.crt" >"$folder/.part/content/cluster"
  cp -a "$PKI" "$folder/.part/content/pki"
  if ! ETCD_TIMEOUT=900s etcd_at "$ETCD_ENDPOINTS" snapshot save "$folder/.part/content/snapshot.db" ||
    ! etcdutl snapshot status "$folder/.part/content/snapshot.db" ||
    ! (umask 077 && tar -C "$folder/.part/content" -czf "$folder/.part/archive" format cluster snapshot.db pki); then
    rm -rf "$folder/.part"
    die "the etcd backup failed, so nothing was upgraded. Check that $folder has room for twice etcd's size."
  fi
  sync "$folder/.part/archive"
  mv "$folder/.part/archive" "$archive"
  rm -rf "$folder/.part"
  printf '%s\n' "$folder"/*.tar.gz | head -n "-$KEPT_BACKUPS" | xargs -r rm
}

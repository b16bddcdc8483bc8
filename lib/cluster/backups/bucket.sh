# Backups in an S3 bucket, encrypted with age. Each is BUCKET/IDENTITY/NODE/TIME-scheduled.tar.gz.age, where BUCKET has the prefix.

ENCRYPTED=$BACKUPS/.encrypted
SENT_NAME='^[0-9]{8}T[0-9]{6}Z-scheduled\.tar\.gz\.age$'

# in_bucket SECONDS ARGUMENT... runs rclone, to which the bucket is "bucket:". The keys are only in its environment.
in_bucket() (
  local name
  for name in "${!BUCKET_SETTINGS[@]}"; do export "RCLONE_CONFIG_BUCKET_$name=${BUCKET_SETTINGS[$name]}"; done
  with_http_proxy limited "$1" rclone --config /dev/null --contimeout "$(scaled 10)s" --retries 1 --low-level-retries 3 "${@:2}"
)

own_bucket_folder() { echo "bucket:$BUCKET/$(cluster_id)/$NODE_NAME"; }

# upload SECONDS FILE OBJECT is true once the object has been read back whole.
upload() {
  local back
  in_bucket "$1" copyto --no-check-dest "$2" "$3" && back=$(in_bucket "$1" cat "$3" | sha256sum) && [[ $back == "$(sha256sum <"$2")" ]]
}

# sent_backups SECONDS prints the names of this node's, oldest first.
sent_backups() { in_bucket "$1" lsf --files-only "$(own_bucket_folder)" | sed -nE "/$SENT_NAME/p" | sort; }

# prune_bucket NAME, where that is the new one. It stays even if the clock has gone back.
prune_bucket() {
  local names name
  ((KEPT_IN_BUCKET > 0)) || return 0
  names=$(sent_backups 300) || return
  for name in $(head -n "-$KEPT_IN_BUCKET" <<<"$names"); do
    [[ $name == "$1" ]] || in_bucket 120 deletefile "$(own_bucket_folder)/$name" || return
  done
}

upload_encrypted() { age --recipient "$AGE_RECIPIENT" <"$ARCHIVE" >"$ENCRYPTED" && upload 1500 "$ENCRYPTED" "$1"; }

send_to_bucket() {
  local name=${ARCHIVE##*/}.age object
  object=$(own_bucket_folder)/$name
  # A member that is cut off from the others still takes snapshots, of old data, and `restore` would take one for the newest.
  within 30 etcd_is_healthy "$NODE_IP" || die "the backup is on this machine, and was not sent to $BUCKET, because etcd has no quorum here."
  say "sending $name to $BUCKET"
  if ! upload_encrypted "$object"; then
    rm -f "$ENCRYPTED"
    # `restore` would take a damaged one for the newest.
    in_bucket 60 deletefile "$object" &>/dev/null || true
    die "the backup is on this machine, but did not arrive whole in $BUCKET. The older ones there are as they were."
  fi
  rm "$ENCRYPTED"
  prune_bucket "$name" || die "the backup is in $BUCKET, but older ones could not be deleted. Let the key list and delete, or set etcdBackup.s3.keep to 0."
}

bucket_works() {
  local object="bucket:$BUCKET/.check-$NODE_NAME"
  random_hex 16 >"$WORK/bucket-check"
  upload 60 "$WORK/bucket-check" "$object" && in_bucket 60 lsf --max-depth 1 "bucket:$BUCKET" >/dev/null || return
  in_bucket 60 deletefile "$object" || ((KEPT_IN_BUCKET == 0))
}

# Only new settings are tried, so that a store which is down holds up no other edit.
check_bucket() {
  local settings
  if [[ -z $BUCKET ]] || is_waived Bucket; then return; fi
  settings=$(echo "$BUCKET $KEPT_IN_BUCKET ${BUCKET_SETTINGS[*]}" | sha256sum)
  [[ $settings != "$(cat "$STATE/checked-bucket" 2>/dev/null)" ]] || return 0
  say "trying the bucket $BUCKET"
  if bucket_works 2>"$WORK/bucket-errors"; then
    echo "$settings" | write_file "$STATE/checked-bucket" 600
  else
    failed Bucket "a file cannot be put in $BUCKET, read, listed and deleted: $(tail -n 3 "$WORK/bucket-errors" | tr -s '\n\t' ' ' | cut -c1-400). Check etcdBackup.s3, and that the bucket exists."
  fi
}

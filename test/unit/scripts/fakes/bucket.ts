/** Bash for a member with a new backup, whose bucket is the folder `store`. */
export const BUCKET = `joined cp1; members cp1; BUCKET=store KEPT_IN_BUCKET=1 AGE_RECIPIENT=age1; declare -A BUCKET_SETTINGS=([TYPE]=s3)
  ARCHIVE=$BACKUPS/20300102T000000Z-scheduled.tar.gz; file $ARCHIVE data; age() { cat; }
  in_bucket() { local path=\${*: -1}; "store_$2" "\${path#bucket:}" "\${4:-}"; }
  store_copyto() { install -D "$2" "$1"; }; store_cat() { cat "$1"; }; store_deletefile() { rm "$1"; }
  store_lsf() { find "$1" -maxdepth 1 -type f -printf '%f\\n'; }`;

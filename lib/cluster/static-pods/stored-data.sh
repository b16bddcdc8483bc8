# The API server's flags on which it depends to find and read what is already in etcd.

# flag_in MANIFEST NAME prints its last value.
flag_in() { sed -nE "s/^ *- [\"']?--$2=([^\"']*).*/\\1/p" "$1" | tail -n 1; }

# host_path MANIFEST PATH prints where the machine has the file that the pod sees at PATH.
host_path() {
  local mount name volume=""
  while read -r mount name; do
    if [[ $2 == "${mount%/}" || $2 == "${mount%/}"/* ]]; then volume="$name ${2#"${mount%/}"}"; fi
  done < <(sed -nE '/^ *- mountPath: /{N; s/^ *- mountPath: (.*)\n *name: (.*)/\1 \2/p}' "$1" | sort)
  [[ -n $volume ]] || return
  echo "$(sed -n '/^  volumes:/,$p' "$1" | sed -nE "/^ *path: /{s///; h}; /^ *name: ${volume%% *}\$/{g; p}")${volume#* }"
}

# The encryption configuration that a manifest names, unless that is ours or none.
own_encryption_file() {
  local path
  path=$(flag_in "$1" encryption-provider-config)
  [[ -n $path && $path != "$PKI/encryption.yaml" ]] && host_path "$1" "$path"
}

check_etcd_prefix() {
  local live wanted
  live=$(flag_in "$1" etcd-prefix)
  wanted=$(flag_in "$2" etcd-prefix)
  [[ ${live:-/registry} == "${wanted:-/registry}" ]] ||
    failed StoredData "the cluster's objects are under the etcd-prefix ${live:-/registry}, and with ${wanted:-/registry} the API server would find none of them. Undo the edit."
}

check_encryption_key_stays() {
  local own key
  [[ $(flag_in "$1" encryption-provider-config) == "$PKI/encryption.yaml" ]] && own=$(own_encryption_file "$2") || return 0
  [[ ! -f $STAGE/files$own ]] || own=$STAGE/files$own
  while read -r key; do
    grep -qsFf <(echo "$key") "$own" && continue
    failed StoredData "the Secrets are encrypted with the key in $PKI/encryption.yaml, and the new encryption-provider-config lacks it, so none could be read. Copy that file's secretbox providers into yours, or undo the edit."
    break
  done < <(sed -nE 's/.*secret: "?([A-Za-z0-9+\/=]+).*/\1/p' "$PKI/encryption.yaml")
}

# Our file has no key yet where encryptSecrets is being turned on.
check_own_encryption_stays() {
  local own
  own=$(own_encryption_file "$1") && [[ $(flag_in "$2" encryption-provider-config) == "$PKI/encryption.yaml" ]] || return 0
  grep -qs secret: "$PKI/encryption.yaml" ||
    failed StoredData "the Secrets are encrypted with your own $own, and without it none could be read. Undo the edit, or first store them in clear as Kubernetes' manual describes."
}

# Compares the API server's last working manifest with the one just rendered.
require_stored_data_readable() {
  local old new=$WORK/manifests/kube-apiserver.yaml
  old=$(working_manifest kube-apiserver)
  [[ -f $old ]] || return 0
  check_etcd_prefix "$old" "$new"
  check_encryption_key_stays "$old" "$new"
  check_own_encryption_stays "$old" "$new"
  stop_on_problems
}

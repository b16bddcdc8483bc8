# Upstream's releases, each verified and kept in its own folder under $PROGRAMS.
# DOWNLOADS maps ARCH/NAME to "VERSION KIND URL CHECKSUM_URL".

# The address goes on stdin, since a mirror's may hold a password.
fetch() {
  echo "url = \"$1\"" | with_http_proxy curl --config - --globoff --fail --silent --show-error --location --connect-timeout "$(scaled 20)" \
    --speed-limit 1024 --speed-time "$(scaled 60)" --max-time "$(scaled 1800)" --retry 4 --retry-connrefused --output "$2" ||
    die "could not download $(sed -E 's|//[^/]*@|//|' <<<"$1"). Check the version, and that the machine reaches that address; downloadMirror, httpProxy and trustedCAs may help."
}

# published_digest CHECKSUM_FILE NAME: the file is a bare digest, or lines of digest and name.
published_digest() {
  local digest name
  while read -r digest name; do
    name=${name#\*}
    [[ $digest =~ ^[0-9a-fA-F]{64}$ ]] || continue
    if [[ -z $name || ${name##*/} == "$2" ]]; then echo "${digest,,}"; fi
  done < <(tr -d '\r' <"$1" && echo) | sed -n 1p
}

folder_of() {
  local version
  read -r version _ <<<"${DOWNLOADS[$ARCH/$1]}"
  echo "$PROGRAMS/$1-$version"
}

# Any write moves a file's change time, so files that still have the times noted at their last check are not read again.
is_intact() (
  cd "$1" && [[ -f .sha256 ]] || return
  files_are_unchanged || { sha256sum --check --quiet .sha256 && note_change_times; }
) 2>/dev/null

files_are_unchanged() { [[ $(stat -c '%n %s %z' -- *) == "$(cat .times)" ]]; }
note_change_times() { stat -c '%n %s %z' -- * >.times; }

download() {
  local name=$1 kind url checksum_url folder part wanted found
  read -r _ kind url checksum_url <<<"${DOWNLOADS[$ARCH/$name]}"
  folder=$(folder_of "$name")
  if is_intact "$folder"; then return; fi
  part=$folder.part
  rm -rf "$part"
  mkdir -p "$part/out" "$folder"
  fetch "$checksum_url" "$part/checksum"
  fetch "$url" "$part/file"
  wanted=$(published_digest "$part/checksum" "${url##*/}")
  found=$(openssl sha256 -r "$part/file" | cut -c1-64)
  [[ $found == "$wanted" ]] ||
    die "${url##*/} has the checksum $found, but ${wanted:-none} is published for it. It was not installed. Check the mirror or proxy."
  if [[ $kind == archive ]]; then
    tar -xzf "$part/file" -C "$part/out" --no-same-owner --exclude='*/etcd' --exclude='*/containerd-stress'
  else
    chmod 755 "$part/file"
    mv "$part/file" "$part/out/$name"
  fi
  find "$part/out" -type f -perm -u+x -exec mv -ft "$folder" {} +
  (cd "$folder" && openssl sha256 -r -- *) >"$part/sums"
  mv "$part/sums" "$folder/.sha256"
  (cd "$folder" && note_change_times)
  rm -rf "$part"
}

download_all() {
  local key job jobs=() status=0
  say "downloading and verifying programs"
  for key in "${!DOWNLOADS[@]}"; do
    [[ $key == "$ARCH"/* ]] || continue
    download "${key#*/}" &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do wait "$job" || status=1; done
  return "$status"
}

# Versions that no staged link leads to any more.
prune_downloads() {
  local folder used
  used=$(find "$STAGE/" -type l -printf '%l/\n')$(endpoint_folders)
  for folder in "$PROGRAMS"/*; do
    [[ $used == *"$folder/"* ]] || rm -rf "$folder"
  done
}

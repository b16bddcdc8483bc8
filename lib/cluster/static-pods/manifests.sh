# The manifests that the control plane's static pods should have. kubeadm writes them, beside those that run.

# kubeadm_aside FOLDER SUBSTITUTE ARGUMENT... runs kubeadm so that what it writes in FOLDER lands in SUBSTITUTE.
kubeadm_aside() {
  rm -rf "$WORK/patches"
  cp -r "$STAGE/kubeadm$CONFIG/patches" "$WORK/patches" && add_signer_patch "$WORK/patches" || return
  # shellcheck disable=SC2016
  limited 300 unshare --mount sh -c 'mount --bind "$1" "$0" && mount --bind "$3" "$2" && shift 3 && exec kubeadm "$@"' \
    "$1" "$2" "$CONFIG/patches" "$WORK/patches" "${@:3}" --config "${KUBEADM_CONFIG:-$STAGE/kubeadm$CONFIG/kubeadm.yaml}"
}

# etcd's record of whom it first joined stays: with it, a member that loses its data cannot start a cluster of its own.
keep_initial_cluster() {
  local old
  old=$(working_manifest etcd)
  grep -sE '^ *- --initial-cluster(-state)?=' "$old" >"$WORK/initial-cluster" || return 0
  sed -i -e "/^ *- --initial-cluster=/{r $WORK/initial-cluster" -e 'd}' "$WORK/manifests/etcd.yaml"
}

etcd_image() { sed -n '/^ *image: /{s///p; q}' "$1"; }

etcd_minor() { etcd_image "$1" | sed -nE 's/^[^@]*:v?3\.([0-9]+)\..*/\1/p'; }

# etcd cannot go back a minor version, so an upgrade that is undone keeps the newer one if that has already come up.
keep_newer_etcd() {
  local running=$MANIFESTS/etcd.yaml wanted=$WORK/manifests/etcd.yaml running_minor wanted_minor
  [[ -f $running ]] || return 0
  running_minor=$(etcd_minor "$running")
  wanted_minor=$(etcd_minor "$wanted")
  [[ -n $wanted_minor ]] || return 0
  ((${running_minor:-0} > wanted_minor)) && etcd_answers || return 0
  sed -i "s|image: $(etcd_image "$wanted")\$|image: $(etcd_image "$running")|" "$wanted"
}

render_manifests() {
  mkdir -p "$WORK/manifests" "$CONFIG/patches"
  kubeadm_aside "$MANIFESTS" "$WORK/manifests" init phase control-plane all &&
    kubeadm_aside "$MANIFESTS" "$WORK/manifests" init phase etcd local ||
    die "kubeadm refuses the new settings. Nothing was restarted."
  keep_initial_cluster
  keep_newer_etcd
}

manifest_is_current() {
  same_text "$WORK/manifests/$1.yaml" "$MANIFESTS/$1.yaml" && return
  cat "$WORK/manifests/$1.yaml" "$MANIFESTS/$1.yaml" >"$WORK/pair" && same_text "$WORK/pair" "$STATE/accepted/$1"
}

mounts_changed_file() {
  local mount path
  while IFS= read -r path; do
    while IFS= read -r mount; do
      if [[ $path == "${mount%/}" || $path == "${mount%/}"/* ]]; then return 0; fi
    done < <(sed -nE '/^  - hostPath:/{n; s/^ *path: //p}' "$WORK/manifests/$1.yaml")
  done < <(changed_paths files)
  return 1
}

manifest_version() { sed -nE 's|^ *image: .*/kube-apiserver:v([^@]+).*|\1|p' "$1"; }

needs_restart() {
  manifest_is_current "$1" || return 0
  is_pending "$1" || mounts_changed_file "$1"
}

find_restarts() {
  local pod
  RESTARTS=()
  for pod in "${STATIC_PODS[@]}"; do
    if needs_restart "$pod"; then RESTARTS+=("$pod"); fi
  done
}

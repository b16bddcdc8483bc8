# Upgrades and reconfigures one control-plane node. kubeadm writes the manifests and does an upgrade's work in the cluster;
# the restarts are ours, so that the API server has left before its etcd stops and one restart serves both kinds of change.

# kubeadm_aside FOLDER SUBSTITUTE ARGUMENT... runs kubeadm so that what it writes in FOLDER lands in SUBSTITUTE.
kubeadm_aside() {
  # shellcheck disable=SC2016
  limited 300 unshare --mount sh -c 'mount --bind "$1" "$0" && mount --bind "$3" "$2" && shift 3 && exec kubeadm "$@"' \
    "$1" "$2" "$CONFIG/patches" "$STAGE/kubeadm$CONFIG/patches" "${@:3}" --config "$STAGE/kubeadm$CONFIG/kubeadm.yaml"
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
  [[ -n $wanted_minor ]] && ((${running_minor:-0} > wanted_minor)) && etcd_answers || return 0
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
cluster_version() { kube get configmap kubeadm-config -n kube-system -o 'jsonpath={.data.ClusterConfiguration}' | sed -n 's/^kubernetesVersion: v//p'; }

# With fewer than three listed, a restart is an outage whatever we do, and the user has chosen that.
require_spare_vote() {
  etcd_is_healthy "$NODE_IP" || return 0
  await_quorum
  count_other_voters "$NODE_IP"
  ((OTHER_VOTERS == 0 || LISTED < 3)) || is_majority "${#HEALTHY_OTHERS[@]}" $((OTHER_VOTERS + 1)) ||
    die "this change restarts etcd here, and etcd would lose its quorum: of $((OTHER_VOTERS + 1)) members, only ${#HEALTHY_OTHERS[@]} besides this one ${DOWN_OTHERS:+(not ${DOWN_OTHERS[*]}) }would run. Nothing was restarted. Undo the change, replace the missing member in a run of its own, then make the change again."
}

upgrade_apply() { run_upgrade apply "v$KUBELET_VERSION" --yes --ignore-preflight-errors "$(IFS=, && echo "${IGNORED[*]}")" "$@"; }

begins_upgrade() {
  local old
  old=$(working_manifest kube-apiserver)
  ! is_pending upgrade && [[ -f $old && $(manifest_version "$old") != "$(manifest_version "$WORK/manifests/kube-apiserver.yaml")" ]]
}

begin_upgrade() {
  local version
  version=$(cluster_version)
  if [[ $version != "$KUBELET_VERSION" ]]; then
    say "checking that the cluster can go to $KUBELET_VERSION"
    upgrade_apply --skip-phases=control-plane,upload-config,kubelet-config,bootstrap-token,addon,post-upgrade ||
      die "kubeadm's checks for the upgrade failed. Nothing was restarted."
    take_backup before-upgrade 3
  fi
  set_pending upgrade
}

finish_upgrade() {
  local version
  is_pending upgrade || return 0
  version=$(cluster_version)
  if [[ $version != "$KUBELET_VERSION" ]]; then
    say "recording $KUBELET_VERSION in the cluster"
    upgrade_apply --skip-phases=preflight,control-plane,addon
  fi
  clear_pending upgrade
}

find_restarts() {
  local pod
  RESTARTS=()
  for pod in "${STATIC_PODS[@]}"; do
    if is_pending "$pod" || ! manifest_is_current "$pod" || mounts_changed_file "$pod"; then RESTARTS+=("$pod"); fi
  done
}

# Decides what to restart, and refuses before anything is touched.
plan_control_plane() {
  revive_static_pods
  say "comparing the control plane with its settings"
  render_manifests
  require_stored_data_readable
  find_restarts
  if has etcd "${RESTARTS[@]}" || maintenance_is_due; then require_spare_vote; fi
  if begins_upgrade; then begin_upgrade; fi
}

# Nodes that join later read the settings from the cluster.
upload_configuration() {
  finish_upgrade
  within 60 run_kubeadm init phase upload-config kubeadm --config "$CONFIG/kubeadm.yaml"
}

update_control_plane() {
  local pod
  # The drain may have taken minutes.
  if has etcd "${RESTARTS[@]}"; then require_spare_vote; fi
  for pod in "${RESTARTS[@]}"; do set_pending "$pod"; done
  if differs files; then apply_group files; fi
  renew_certificates_if_due
  update_certificate_names
  restart_static_pods "$WORK/manifests"
  note_manifests
  commit_group files
  update_group kubeadm upload_configuration
  clear_pending names
  finish_upgrade
}

# An upgrade's checks before the first restart, and the cluster's record of its version after it.

cluster_version() { kubeadm_settings | kubeadm_setting kubernetesVersion | sed 's/^v//'; }

# kubeadm gives a pod of its own a minute to run on some node, and takes no other limit. `settle` proves that pods run.
waivers_of_upgrade() {
  local names=("${IGNORED[@]}")
  if ((TIMEOUT_FACTOR > 1)) && ! has all "${IGNORED[@]}"; then names+=(CreateJob); fi
  (IFS=, && echo "${names[*]}")
}

upgrade_apply() { run_upgrade apply "v$KUBELET_VERSION" --yes --ignore-preflight-errors "$(waivers_of_upgrade)" "$@"; }

begins_upgrade() {
  local old
  old=$(working_manifest kube-apiserver)
  ! is_pending upgrade && [[ -f $old && $(manifest_version "$old") != "$(manifest_version "$WORK/manifests/kube-apiserver.yaml")" ]]
}

# Runs a pod's new image with --version and its flags, without the node's files or network. It parses them and exits.
# Only the flags in the manifest's `command` that YAML did not have to quote are tried.
try_flags_of() {
  local container image flags id
  container=$(sed -n "/^    - $1\$/,/^    image: /p" "$WORK/manifests/$1.yaml")
  image=$(sed -n 's/^    image: //p' <<<"$container")
  mapfile -t flags < <(sed -nE 's/^    - (--.+)$/\1/p' <<<"$container")
  id=pulumi-kubeadm-$(random_hex 4)
  limited 60 ctr -n k8s.io run --rm "$image" "$id" "$1" --version "${flags[@]}" </dev/null && return
  limited 10 ctr -n k8s.io tasks delete --force "$id" || true
  limited 10 ctr -n k8s.io containers delete "$id" || true
  return 1
}

# What the programs print can hold a flag's value, so only the name is shown.
require_known_flags() {
  local pod printed unknown
  for pod in "${STATIC_PODS[@]}"; do
    printed=$(try_flags_of "$pod" 2>&1) && continue
    if unknown=$(grep -m1 -oE '(unknown flag|flag provided but not defined|unrecognized feature gate): [[:alnum:]_.-]+' <<<"$printed"); then
      die "the $pod of Kubernetes $KUBELET_VERSION would not start: $unknown. Remove or replace that in its extraArgs or patch, and run pulumi up again. The upgrade has not begun."
    fi
    say "could not try the flags of the new $pod ahead. If it does not start, it is rolled back"
  done
}

begin_upgrade() {
  local version
  version=$(cluster_version)
  if [[ $version != "$KUBELET_VERSION" ]]; then
    say "checking that the cluster can go to $KUBELET_VERSION"
    require_known_flags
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

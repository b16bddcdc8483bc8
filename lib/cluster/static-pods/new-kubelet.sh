# A kubelet knows a static pod by a digest that changes with each minor version. A newer one therefore kills the control
# plane's pods at once and makes them again. So they are stopped first, in the way that lets clients move on.

running_kubelet_version() { "/proc/$(systemctl show kubelet -p MainPID --value)/exe" --version 2>/dev/null; }

# True also where no kubelet runs, since the pods may then be those of any version.
kubelet_may_replace_static_pods() {
  local major minor
  IFS=. read -r major minor _ <<<"$KUBELET_VERSION"
  kubelet_upgrade_is_due && [[ $(running_kubelet_version) != *" v$major.$minor."* ]]
}

place_missing_manifests() {
  local pod
  for pod in "${STATIC_PODS[@]}"; do [[ -f $MANIFESTS/$pod.yaml ]] || place_manifest "$STATE/manifests" "$pod"; done
}

fail_under_new_kubelet() {
  # No API server is started on an etcd that has not been proved.
  [[ $FAILED_POD != etcd ]] || UNDO=true
  show_static_pod_log "$FAILED_POD"
  die "$FAILED_POD $FAILURE under the new kubelet. The run stopped before the next node."
}

# These manifests have passed the kubelet's probes before, so the pods need only answer.
# If this is cut off, `revive_static_pods` puts the manifests back, and `revive_new_kubelet` a kubelet to run them.
replace_kubelet_between_static_pods() {
  safe_point
  say "stopping the control plane here for the new kubelet"
  UNDO=place_missing_manifests
  hand_over_etcd
  require_stopped "${STATIC_PODS[@]}"
  replace_kubelet
  start_static_pods "$STATE/manifests" "${STATIC_PODS[@]}" || fail_under_new_kubelet
  UNDO=true
}

# A member whose etcd runs is left to the check of the quorum.
member_is_stopped() { ! kubelet_is_up && ! etcd_answers; }

# The usual way to a new kubelet needs the API, which may be this node's.
revive_new_kubelet() {
  if kubeadm_has_prepared_kubelet && member_is_stopped; then replace_kubelet; fi
}

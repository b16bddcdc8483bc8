# Restarting the control plane's static pods on one node, with a health check and a way back.

STATIC_PODS=(etcd kube-apiserver kube-controller-manager kube-scheduler)

containers_of() { crictl ps -q --label "io.kubernetes.pod.name=$1-$NODE_NAME" --label io.kubernetes.pod.namespace=kube-system "${@:2}"; }

static_pod_is_healthy() {
  case $1 in
    etcd) etcd_is_healthy "$NODE_IP" ;;
    kube-apiserver) kube_once --kubeconfig /etc/kubernetes/admin.conf --server "https://$(url_host "$NODE_IP"):6443" get --raw /readyz ;;
    kube-controller-manager) curl -fsSk -m 3 https://127.0.0.1:10257/healthz ;;
    kube-scheduler) curl -fsSk -m 3 https://127.0.0.1:10259/healthz ;;
  esac >/dev/null
}

control_plane_is_healthy() {
  local pod
  for pod in "${STATIC_PODS[@]}"; do static_pod_is_healthy "$pod" || return; done
}

await_control_plane() { await 300 "this node's control plane to be healthy" "See: crictl ps -a" control_plane_is_healthy; }

show_static_pod_log() {
  local id
  id=$(containers_of "$1" --all --latest) || return 0
  if [[ -n $id ]]; then crictl logs --tail 12 "$id" 2>&1 || true; else show_journal kubelet; fi
}

has_stopped() {
  local running
  running=$(containers_of "$1" && crictl pods -q --name "^$1-$NODE_NAME\$" --namespace kube-system --state ready) && [[ -z $running ]]
}

# etcd goes last, so that the API server can see its clients off. They move to the other nodes.
stop_static_pods() {
  local pod
  for pod in "$@"; do [[ $pod == etcd ]] || rm -f "$MANIFESTS/$pod.yaml"; done
  for pod in $(without etcd "$@"); do within 120 has_stopped "$pod" || return; done
  if has etcd "$@"; then rm -f "$MANIFESTS/etcd.yaml" && within 120 has_stopped etcd; fi
}

# A pod whose container has exited twice since we started it is not going to come up.
is_healthy_or_failing() {
  containers_of "$1" --state exited >>"$WORK/exits-$1"
  static_pod_is_healthy "$1" || (($(sort -u "$WORK/exits-$1" | grep -cvxFf "$WORK/old-exits") >= 2))
}

# place_manifest FOLDER POD. The kubelet ignores names that start with a dot.
place_manifest() { install -m 600 "$1/$2.yaml" "$MANIFESTS/.$2" && sync "$MANIFESTS/.$2" && mv "$MANIFESTS/.$2" "$MANIFESTS/$2.yaml"; }

# start_static_pods FOLDER POD... sets FAILED_POD to the first that does not come up.
start_static_pods() {
  local folder=$1 pod
  shift
  crictl ps -qa >"$WORK/old-exits"
  for pod in "$@"; do
    FAILED_POD=$pod
    # The exits before a rollback do not count against it, and their containers may be gone by now.
    : >"$WORK/exits-$pod"
    place_manifest "$folder" "$pod" || return
    within 240 is_healthy_or_failing "$pod" && static_pod_is_healthy "$pod" || return
  done
}

pending_static_pods() {
  local pod
  for pod in "${STATIC_PODS[@]}"; do
    if is_pending "$pod" || { [[ $pod == kube-apiserver ]] && is_pending etcd; }; then echo "$pod"; fi
  done
}

# The last manifest that was known to work: an interrupted restart leaves it in $STATE/previous.
working_manifest() { if [[ -f $STATE/previous/$1.yaml ]]; then echo "$STATE/previous/$1.yaml"; else echo "$MANIFESTS/$1.yaml"; fi; }

note_manifests() {
  local pod
  for pod in "${STATIC_PODS[@]}"; do write_file "$STATE/manifests/$pod.yaml" 600 <"$MANIFESTS/$pod.yaml"; done
}

# Other steps need an API. A pod that is down, with a manifest that is missing or not ours, gets the last good one back.
revive_static_pods() {
  local pod good
  for pod in "${STATIC_PODS[@]}"; do
    good=$STATE/manifests/$pod.yaml
    if [[ ! -f $good ]] || same_text "$good" "$MANIFESTS/$pod.yaml"; then continue; fi
    if [[ -f $MANIFESTS/$pod.yaml ]] && { is_pending "$pod" || within 10 static_pod_is_healthy "$pod"; }; then continue; fi
    say "putting back the last working manifest of $pod"
    place_manifest "$STATE/manifests" "$pod"
  done
}

forget_restart() {
  local pod
  for pod in "${STATIC_PODS[@]}"; do
    rm -f "$STATE/previous/$pod.yaml"
    clear_pending "$pod"
  done
}

roll_back_static_pods() {
  local failed=$FAILED_POD evidence outcome="The change was rolled back on this node, and the run stopped before the next."
  evidence=$(show_static_pod_log "$failed")
  say "rolling back, because $failed did not come up"
  roll_back_group files
  # A newer etcd that came up may have converted its data, and serves the older API server too.
  if is_pending upgrade && [[ $failed != etcd ]]; then cp "$MANIFESTS/etcd.yaml" "$STATE/previous/"; fi
  if stop_static_pods "$@" && start_static_pods "$STATE/previous" "$@"; then
    note_manifests
    forget_restart
    clear_pending upgrade
    if is_pending drain; then uncordon "$NODE_NAME"; fi
  else
    outcome="The change was rolled back, but $FAILED_POD is still down."
  fi
  LOG_START=$(stat -c %s "$LOG")
  echo "$evidence"
  die "$failed does not start with its new settings. $outcome"
}

# restart_static_pods FOLDER restarts the pending pods with the manifests in that folder.
restart_static_pods() {
  local pods pod
  mapfile -t pods < <(pending_static_pods)
  ((${#pods[@]})) || return 0
  for pod in "${pods[@]}"; do
    [[ -f $STATE/previous/$pod.yaml || ! -f $MANIFESTS/$pod.yaml ]] || write_file "$STATE/previous/$pod.yaml" 600 <"$MANIFESTS/$pod.yaml"
  done
  say "restarting ${pods[*]}"
  if is_pending etcd && read_members; then
    count_other_voters "$NODE_IP"
    ((${#HEALTHY_OTHERS[@]} == 0)) || hand_over_leadership "$NODE_IP" "${HEALTHY_OTHERS[0]}"
  fi
  stop_static_pods "${pods[@]}" || die "the kubelet did not stop ${pods[*]} within 120 s. See journalctl -u kubelet, and run pulumi up again."
  start_static_pods "$1" "${pods[@]}" || roll_back_static_pods "${pods[@]}"
  forget_restart
}

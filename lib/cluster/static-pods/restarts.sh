# Restarting the control plane's static pods on one node, with a health check and a way back.

containers_of() { crictl ps -q --label "io.kubernetes.pod.name=$1-$NODE_NAME" --label io.kubernetes.pod.namespace=kube-system "${@:2}"; }

static_pod_is_healthy() {
  case $1 in
    etcd) etcd_is_healthy "$NODE_IP" ;;
    kube-apiserver) kube_once --kubeconfig /etc/kubernetes/admin.conf --server "https://$(url_host "$NODE_IP"):6443" get --raw /readyz ;;
    kube-controller-manager) curl -fsSk -m "$(scaled 3)" https://127.0.0.1:10257/healthz ;;
    kube-scheduler) curl -fsSk -m "$(scaled 3)" https://127.0.0.1:10259/healthz ;;
  esac >/dev/null
}

control_plane_is_healthy() {
  local pod
  for pod in "${STATIC_PODS[@]}"; do static_pod_is_healthy "$pod" || return; done
}

# After a bad flag etcd prints its whole usage, which would push the cause out of the log's last lines.
show_container_log() {
  local log
  log=$(crictl logs --tail 1000 "$1" 2>&1) || true
  grep -E '^(flag provided but not defined:|invalid (boolean )?value) ' <<<"$log" || tail -n 12 <<<"$log"
}

show_static_pod_log() {
  local id
  id=$(containers_of "$1" --all --latest) || return 0
  if [[ -n $id ]]; then show_container_log "$id"; else show_journal kubelet; fi
}

has_stopped() {
  local running
  running=$(containers_of "$1" && crictl pods -q --name "^$1-$NODE_NAME\$" --namespace kube-system --state ready) && [[ -z $running ]]
}

# A kubelet that has not reached the API since it started stops no pod, and starts no other under the same name.
# Restarted, it has forgotten the pod, whose containers are then ours to stop.
stop_without_kubelet() {
  local id
  systemctl restart kubelet
  for id in $(containers_of "$1"); do crictl stop --timeout 30 "$id"; done
  for id in $(crictl pods -q --name "^$1-$NODE_NAME\$" --namespace kube-system); do crictl rmp --force "$id"; done
}

await_stopped() {
  if [[ $API_WAS_UP == no ]] && ! within 8 has_stopped "$1"; then stop_without_kubelet "$1"; fi
  within 120 has_stopped "$1"
}

# etcd goes last, so that the API server can see its clients off. They move to the other nodes.
stop_static_pods() {
  local pod API_WAS_UP=yes
  static_pod_is_healthy kube-apiserver 2>/dev/null || API_WAS_UP=no
  for pod in "$@"; do [[ $pod == etcd ]] || rm -f "$MANIFESTS/$pod.yaml"; done
  for pod in $(without etcd "$@"); do await_stopped "$pod" || return; done
  if has etcd "$@"; then rm -f "$MANIFESTS/etcd.yaml" && await_stopped etcd; fi
}

# A pod whose container has exited twice since we started it is not going to come up.
is_healthy_or_failing() {
  containers_of "$1" --state exited >>"$WORK/exits-$1"
  static_pod_is_healthy "$1" || (($(sort -u "$WORK/exits-$1" | grep -cvxFf "$WORK/old-exits") >= 2))
}

# place_manifest FOLDER POD. The kubelet ignores names that start with a dot.
place_manifest() { install -m 600 "$1/$2.yaml" "$MANIFESTS/.$2" && sync -d "$MANIFESTS/.$2" && mv "$MANIFESTS/.$2" "$MANIFESTS/$2.yaml"; }

# The kubelet's own probes decide whether a pod is left running, and they can fail where ours pass.
is_ready_to_kubelet() {
  local id status
  id=$(containers_of "$1" --latest) && [[ -n $id ]] || return
  status=$(kube_once --kubeconfig /etc/kubernetes/admin.conf --server "https://$(url_host "$NODE_IP"):6443" get pod -n kube-system "$1-$NODE_NAME" \
    -o 'jsonpath={.status.conditions[?(@.type=="Ready")].status} {.status.containerStatuses[*].containerID}') || return
  [[ $status == "True "*"$id"* ]]
}

# start_static_pod FOLDER POD sets FAILURE to what went wrong. No API server is started on an etcd that is not ours.
start_static_pod() {
  FAILURE="does not start"
  # The exits before a rollback do not count against it, and their containers may be gone by now.
  : >"$WORK/exits-$2"
  place_manifest "$1" "$2" || return
  within 240 is_healthy_or_failing "$2" && static_pod_is_healthy "$2" || return
  [[ $2 == etcd ]] || return 0
  FAILURE="comes up without the cluster's data"
  etcd_holds_our_data && clear_space_alarm
}

# start_static_pods FOLDER POD... sets FAILED_POD to the first that does not come up.
start_static_pods() {
  local folder=$1
  shift
  crictl ps -qa >"$WORK/old-exits"
  for FAILED_POD in "$@"; do start_static_pod "$folder" "$FAILED_POD" || return; done
}

await_ready_to_kubelet() {
  FAILURE="never becomes Ready to the kubelet's probes"
  for FAILED_POD in "$@"; do
    wait_for 120 "the kubelet to find $FAILED_POD Ready" is_ready_to_kubelet "$FAILED_POD" || return
  done
}

# The API server restarts whenever its etcd does.
restart_is_pending() { is_pending "$1" || { [[ $1 == kube-apiserver ]] && is_pending etcd; }; }

pending_static_pods() {
  local pod
  for pod in "${STATIC_PODS[@]}"; do
    if restart_is_pending "$pod"; then echo "$pod"; fi
  done
}

# The last manifest that was known to work: an interrupted restart leaves it in $STATE/previous.
working_manifest() { if [[ -f $STATE/previous/$1.yaml ]]; then echo "$STATE/previous/$1.yaml"; else echo "$MANIFESTS/$1.yaml"; fi; }

note_manifests() {
  local pod
  for pod in "${STATIC_PODS[@]}"; do write_file "$STATE/manifests/$pod.yaml" 600 <"$MANIFESTS/$pod.yaml"; done
  note_etcd_identity
}

# An etcd that was being upgraded may have converted its data, and one that answers may only be waiting for a quorum.
etcd_may_stay() {
  if is_pending upgrade; then return 0; fi
  within 20 etcd_answers || return
  if is_pending etcd; then etcd_holds_our_data; fi
}

manifest_may_stay() {
  [[ -f $MANIFESTS/$1.yaml ]] || return
  if [[ $1 == etcd ]]; then etcd_may_stay; else within 20 static_pod_is_healthy "$1"; fi
}

# Other steps need an API. A pod that is down, with a manifest that is missing or was never proved, gets the last good one back.
revive_static_pods() {
  local pod good
  for pod in "${STATIC_PODS[@]}"; do
    good=$STATE/manifests/$pod.yaml
    [[ -f $good ]] || continue
    if same_text "$good" "$MANIFESTS/$pod.yaml" || manifest_may_stay "$pod"; then continue; fi
    say "putting back the last working manifest of $pod"
    roll_back_group files
    stop_static_pods "$pod" || true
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
  local failed=$FAILED_POD failure=$FAILURE evidence outcome="The change was rolled back on this node, and the run stopped before the next."
  evidence=$(show_static_pod_log "$failed")
  say "rolling back, because $failed $failure"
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
  skip_log_so_far
  echo "$evidence"
  die "$failed $failure with its new settings. $outcome"
}

hand_over_etcd() {
  read_members || return 0
  count_other_voters "$NODE_IP" etcd_is_down
  ((${#HEALTHY_OTHERS[@]} == 0)) || hand_over_leadership "$NODE_IP" "${HEALTHY_OTHERS[0]}"
}

require_stopped() {
  stop_static_pods "$@" || die "the kubelet did not stop $* within $(scaled 120) s. See journalctl -u kubelet, and run pulumi up again."
}

# restart_static_pods FOLDER restarts the pending pods with the manifests in that folder.
restart_static_pods() {
  local pods pod
  mapfile -t pods < <(pending_static_pods)
  ((${#pods[@]})) || return 0
  # After a restart that was cut off, the etcd that runs may be the wrong one.
  [[ -f $STATE/previous/etcd.yaml ]] || note_etcd_identity
  for pod in "${pods[@]}"; do
    [[ -f $STATE/previous/$pod.yaml || ! -f $MANIFESTS/$pod.yaml ]] || write_file "$STATE/previous/$pod.yaml" 600 <"$MANIFESTS/$pod.yaml"
  done
  say "restarting ${pods[*]}"
  if is_pending etcd; then hand_over_etcd; fi
  require_stopped "${pods[@]}"
  start_static_pods "$1" "${pods[@]}" && await_ready_to_kubelet "${pods[@]}" || roll_back_static_pods "${pods[@]}"
  forget_restart
}

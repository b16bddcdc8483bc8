# What `pulumi-kubeadm check-upgrade` asks of machines. It changes nothing, and check-upgrade.ts judges the answers.

# report_room FOLDER NEEDED_MIB
report_room() {
  local free
  free=$(df -BM --output=avail "$1/" | tail -n 1 | tr -d 'M ')
  report_row room "freeMiB=$free" "neededMiB=$2" "folder=$1"
}

# The new programs and images arrive while the old ones are still in use. A control-plane node also takes a backup.
report_room_for_upgrade() {
  local images=/var/lib/containerd
  if [[ -f $STATE/folders/containerd ]]; then images=$(<"$STATE/folders/containerd"); fi
  report_room "$PROGRAMS" 512
  report_room "$images" 1024
  if [[ $ROLE == control-plane ]] && etcd_answers; then
    local etcd_bytes=${OWN_ETCD[DBSize]}
    report_room "$STATE" $((2 * etcd_bytes / 1048576 + 1))
  fi
}

# Each API server counts only the requests that it has served itself, since it started.
report_deprecated_apis() {
  kube_once --server "https://$(url_host "$NODE_IP"):6443" get --raw /metrics >"$WORK/metrics" ||
    die "the API server here does not answer. See: npx pulumi-kubeadm status"
  sed -nE 's/^apiserver_requested_deprecated_apis\{(.*)\} 1$/\1/p' "$WORK/metrics" | report_lines deprecatedApi
}

report_nodes_and_budgets() {
  local name version namespace pods allowed
  kube get nodes -o 'jsonpath={range .items[*]}{.metadata.name} {.status.nodeInfo.kubeletVersion}{"\n"}{end}' >"$WORK/versions"
  while read -r name version; do report_row node "name=$name" "version=$version"; done <"$WORK/versions"
  kube get poddisruptionbudgets -A -o \
    'jsonpath={range .items[*]}{.metadata.namespace} {.metadata.name} {.status.expectedPods} {.status.disruptionsAllowed}{"\n"}{end}' >"$WORK/budgets"
  while read -r namespace name pods allowed; do
    report_row budget "name=$namespace/$name" "pods=$pods" "allowed=$allowed"
  done <"$WORK/budgets"
}

step_check_upgrade() {
  begin_unlogged check-upgrade
  use_stage
  read_marker
  report state "${MARKER[state]}"
  is_state member || return 0
  report cgroupV1 "$(yes_or_no test ! -f /sys/fs/cgroup/cgroup.controllers)"
  report_room_for_upgrade
  [[ $ROLE == control-plane ]] || return 0
  use_admin_credentials
  report_deprecated_apis
  report version "$(cluster_version)"
  report_nodes_and_budgets
}

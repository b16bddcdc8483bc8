# What `pulumi-kubeadm status` asks of a machine. It changes nothing.

# damaged_programs FOLDER
damaged_programs() (
  cd "$1" || return 0
  if files_are_unchanged; then return; fi
  { sha256sum --check .sha256 || true; } | sed -n "s|^\\(.*\\): FAILED.*|$1/\\1|p"
)

report_drift() {
  local group folder manifest unit
  for group in "$STAGE"/*/; do
    group=${group%/}
    [[ ${group##*/} == maintenance ]] || changed_paths "${group##*/}" | report_lines differs
  done
  for folder in "$PROGRAMS"/*/.sha256; do
    damaged_programs "${folder%/*}" | report_lines differs
  done
  for manifest in "$STATE"/manifests/*.yaml; do
    same_text "$manifest" "$MANIFESTS/${manifest##*/}" || report differs "$MANIFESTS/${manifest##*/}"
  done
  for unit in containerd kubelet $(endpoint_units) $(virtual_ip_units) "${TIMERS[@]}"; do
    systemctl -q is-active "$unit" || report stopped "$unit"
  done
  for unit in "${TIMERS[@]}"; do
    [[ $unit =~ -(renew|backup|prove|defragment)\.timer$ ]] || continue
    if systemctl -q is-failed "${unit%.timer}"; then report failed "${unit%.timer}"; fi
  done
}

report_node() {
  local answer ready note cordoned fields='{.status.conditions[?(@.type=="Ready")].status}|{.metadata.annotations.pulumi-kubeadm/cordoned}|{.spec.unschedulable}'
  if answer=$(kube_once --request-timeout="$(scaled 5)s" get node "$NODE_NAME" --ignore-not-found -o "jsonpath=$fields"); then
    IFS='|' read -r ready note cordoned <<<"$answer"
    report ready "${ready:-absent}"
    if [[ $note == true && $cordoned == true ]]; then report cordoned yes; fi
  fi
  report kubelet "$(limited 10 /usr/local/bin/kubelet --version | sed 's/.* v//')"
}

ask_as_admin() { kube_once --kubeconfig /etc/kubernetes/admin.conf --request-timeout="$(scaled 5)s" get "$@"; }

# A node that is being removed is in no list any more, so only the cluster can tell of it.
report_unfinished_removals() {
  local name names
  names=$(ask_as_admin nodes \
    -o 'jsonpath={.items[?(@.metadata.annotations.pulumi-kubeadm/cordoned=="removal")].metadata.name}') || return 0
  for name in $names; do report leaving "$name"; done
}

report_etcd() {
  local address alarm pod
  if read_members; then
    for address in "${!MEMBER_ID[@]}"; do report member "$address"; done
  fi
  for pod in "${STATIC_PODS[@]}"; do static_pod_is_healthy "$pod" || report unhealthy "$pod"; done
  etcd_answers || return 0
  report_row etcdSize "bytes=${OWN_ETCD[DBSize]}" "bytesInUse=${OWN_ETCD[DBSizeInUse]}" "quotaBytes=$(etcd_quota)"
  for alarm in $(etcd_alarms); do report alarm "$alarm"; done
  if [[ ${OWN_ETCD[IsLearner]} == true ]]; then
    report etcd learner
  elif [[ ${OWN_ETCD[Leader]} == "${OWN_ETCD[MemberID]}" ]]; then
    report etcd leader
  else
    report etcd follower
  fi
}

report_certificates() {
  local file end files=("$(kubelet_pki)"/kubelet-*-current.pem "$PKI"/*.crt "$PKI"/etcd/*.crt)
  for file in "${files[@]}"; do
    end=$(certificate_time "$file" end)
    report_row certificate "secondsLeft=$((end - $(date +%s)))" "secondsOfLife=$((end - $(certificate_time "$file" start)))" "file=$file"
  done
}

# What `prepare` checks of a new machine can go wrong later too.
report_site() {
  local fault
  fault=$(resolver_fault)
  [[ -z $fault ]] || is_waived Resolver || report resolver "$fault $RESOLVER_CURE"
  report_pod_network
  [[ -z ${VIRTUAL_IP:-} ]] || report_row virtualIP "address=$VIRTUAL_IP" "held=$(yes_or_no holds_virtual_ip)"
}

# flannel alone ignores them. The network proof's own policy is for other pod networks.
report_unenforced_policies() {
  local daemons
  daemons=$(ask_as_admin daemonsets -n kube-system -l "$DAEMON_SELECTOR" -o 'jsonpath={.items[*].metadata.name}') || return 0
  has "$FLANNEL_DAEMON" "$daemons" || return 0
  if has "$POLICY_DAEMON" "$daemons"; then return; fi
  ask_as_admin networkpolicies -A -l "!$PROBE_LABEL" -o 'jsonpath={range .items[*]}{.metadata.namespace}/{.metadata.name}{"\n"}{end}' |
    report_lines unenforced || true
}

# Those that have fewer Ready pods than they should.
report_failing_add_ons() {
  local rows name wanted ready
  rows=$(ask_as_admin deployments,daemonsets -n kube-system -l pulumi-kubeadm/add-on -o \
    'jsonpath={range .items[*]}{.metadata.name}|{.spec.replicas}{.status.desiredNumberScheduled}|{.status.readyReplicas}{.status.numberReady}{"\n"}{end}') || return 0
  while IFS='|' read -r name wanted ready; do
    ((${ready:-0} >= ${wanted:-0})) || report_row failingAddOn "name=$name" "ready=${ready:-0}" "wanted=$wanted"
  done <<<"$rows"
}

# The oldest settings do not have BUCKET.
report_bucket() {
  local newest
  [[ -n ${BUCKET:-} ]] || return 0
  if ! newest=$(sent_backups 20 | tail -n 1); then
    report bucketFails yes
  elif [[ -n $newest ]]; then
    report bucketAge $(($(date +%s) - $(date -d "$(sed -E 's/(....)(..)(..)T(..)(..)(..).*/\1-\2-\3T\4:\5:\6Z/' <<<"$newest")" +%s)))
  fi
}

report_backups() {
  local archive
  for archive in "$BACKUPS"/*.tar.gz; do report backupAge $(($(date +%s) - $(stat -c %Y "$archive"))); done
  [[ ! -f $STATE/proved-backup ]] || report provedAge $(($(date +%s) - $(<"$STATE/proved-backup")))
  report_bucket
}

report_move() {
  local move
  move=$(ask_as_admin configmap -n kube-system "$MOVE_RECORD" --ignore-not-found -o 'jsonpath={.data.kind} {.data.to}') || return 0
  [[ $move != [a-z]* ]] || report_row move "kind=${move% *}" "endpoint=${move#* }"
}

report_control_plane() {
  report_move
  report_etcd
  report_unfinished_removals
  report_unenforced_policies
  report_failing_add_ons
  report_backups
  [[ ! -f $PKI/pulumi-kubeadm-keys.json ]] || report keyRecord "$(base64 -w0 "$PKI/pulumi-kubeadm-keys.json")"
}

step_status() {
  begin_unlogged status
  use_stage
  read_marker
  report state "${MARKER[state]}"
  is_state member || return 0
  report cluster "$(cluster_id)"
  report address "${MARKER[ip]}"
  report_node
  if stage_is_unapplied; then report unapplied yes; fi
  report_drift
  report_certificates
  report_site
  [[ $ROLE == worker ]] || report_control_plane
  # Last, since it is compared with the time at which the answer arrives.
  is_waived Clock || report clock "$(date +%s)"
}

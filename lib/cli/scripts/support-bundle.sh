# What `pulumi-kubeadm support-bundle` asks of a machine. It reads logs and listings, and no file of settings or keys.

# collect NAME COMMAND... reports the end of the command's output, whether or not it succeeds.
collect() {
  "${@:2}" >"$WORK/collected" 2>&1 || echo "(the command failed)" >>"$WORK/collected"
  report_row file "name=$1" "packed=$(tail -c 300000 "$WORK/collected" | gzip -n | base64 -w0)"
}

journal_of() { limited 20 journalctl -u "$1" -n 2000 --no-pager -o short-iso; }

# The user's own scripts may print any secret, also one that the stack does not know. `say` begins each part of a step's log.
without_users_output() {
  local line is_users=no
  while IFS= read -r line; do
    if [[ $line == "--- "* || $is_users == no ]]; then printf '%s\n' "$line"; fi
    case $line in
      "--- running kubeadm"*) is_users=no ;;
      "--- running "*) is_users=yes ;;
      "--- "*) is_users=no ;;
    esac
  done <"$1"
}

describe_host() {
  cat /etc/os-release /proc/meminfo /proc/loadavg
  uname -a
  df -h
  ip address
  ip route
}

# The logs of the cluster's own pods alone. Those of the user's may hold anything.
collect_pod_logs() {
  local folder pod
  for folder in /var/log/pods/kube-system_{etcd,kube-apiserver,kube-controller-manager,kube-scheduler,kube-proxy,coredns,"$FLANNEL_DAEMON"}-*; do
    pod=${folder#*/kube-system_}
    collect "pods/${pod%_*}-${pod: -5}.log" find "$folder" -name '*.log' -exec tail -n 1000 {} +
  done
}

collect_cluster() {
  use_admin_credentials
  collect cluster/nodes.txt kube_once get nodes -o wide
  collect cluster/pods.txt kube_once get pods -A -o wide
  collect cluster/events.txt kube_once get events -n kube-system --sort-by .lastTimestamp
}

step_support_bundle() {
  local log unit
  begin_unlogged support-bundle
  use_stage
  collect host.txt describe_host
  collect containers.txt limited 20 crictl ps -a
  for log in "$STATE"/logs/*.log; do collect "steps/${log##*/}" without_users_output "$log"; done
  for unit in kubelet containerd; do collect "journal/$unit.log" journal_of "$unit"; done
  collect journal/pulumi-kubeadm.log journal_of 'pulumi-kubeadm-*'
  collect_pod_logs
  if [[ -f /etc/kubernetes/admin.conf ]]; then collect_cluster; fi
}

# Taking over a node that kubeadm made without us. Its marker says `adopting` until `converge` has done so,
# and until then a wipe takes away only our own files.

# found NAME COMMAND... reports the command's output, for node.ts to compare with the program.
found() {
  "${@:2}" >"$WORK/found" || die "the cluster cannot be adopted, because its $1 cannot be read. The node and its cluster must be running."
  report_row found "name=$1" "packed=$(gzip -n <"$WORK/found" | base64 -w0)"
}

process_of() { systemctl show "$1" -p MainPID --value; }
kubelet_flags() { tr '\0' '\n' <"/proc/$(process_of kubelet)/cmdline"; }

own_node() {
  local user
  user=$(kube auth whoami -o 'jsonpath={.status.userInfo.username}') && kube get node "${user#system:node:}" -o json
}

report_found_node() {
  local settings=/etc/containerd/config.toml
  echo 'version = 3' >"$WORK/defaults.toml"
  [[ -f $settings ]] || settings=$WORK/defaults.toml
  found node own_node
  found kubeletFlags kubelet_flags
  found kubeadmFlags cat /var/lib/kubelet/kubeadm-flags.env
  found containerd containerd_settings "$settings"
  found containerdWanted containerd_settings "$STAGE/containerd/etc/containerd/config.toml"
  found containerdDefaults containerd_settings "$WORK/defaults.toml"
  found containerdWantedVersion folder_of containerd
}

report_found() {
  say "reading the node's settings"
  role_check_found
  report_found_node
  role_report_found
}

# cgroup_of PID HIERARCHY
cgroup_of() { sed -n "s/^[0-9]*:$2://p" "/proc/$1/cgroup" || true; }

# Under cgroup v1, systemd at times leaves a pause process in the devices cgroup above its own. runc then finds no process in
# the pod, and containerd 2 would end it as a leftover if containerd 1 had started it.
return_processes_to_their_cgroups() {
  local process own devices=/sys/fs/cgroup/devices
  [[ -d $devices ]] || return 0
  for process in $(limited 30 ctr -n k8s.io tasks list | sed -nE 's/^\S+ +([0-9]+) +RUNNING.*/\1/p'); do
    own=$(cgroup_of "$process" name=systemd)
    [[ ${own%/*} == "$(cgroup_of "$process" devices)" && -n $own ]] || continue
    echo "$process" >"$devices$own/cgroup.procs" || true
  done
}

# containerd and the kubelet restart as ours. Containers run on through that.
take_over() {
  say "taking the node over"
  update_quiet_groups
  update_group registry true
  update_group files true
  role_take_over
  return_processes_to_their_cgroups
  update_containerd
  update_kubelet
  set_pending return
  catch_up_with_move
  become_member
}

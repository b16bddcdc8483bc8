# What a machine needs of its site for pods to work. Without these it would join, and look healthy.
# They are checked after preKubeadmCommands, which may be what provides them.

CLOCK_TOLERANCE=60

# systemd-resolved's own address is of no use in a pod, so the kubelet is given its upstream servers.
default_resolver() {
  if systemctl -q is-active systemd-resolved; then echo /run/systemd/resolve/resolv.conf; else echo /etc/resolv.conf; fi
}

# Prints what is wrong with the file from which CoreDNS would take its upstream servers on this node.
# KUBELET_RESOLVER is the user's choice, "auto", or empty where the user wants none.
resolver_fault() {
  local file=${KUBELET_RESOLVER:-} servers
  [[ -n $file ]] || return 0
  [[ $file != auto ]] || file=$(default_resolver)
  servers=$(sed -nE 's/^[[:space:]]*nameserver[[:space:]]+([^[:space:]]+).*/\1/p' "$file" 2>/dev/null | xargs) || true
  if [[ -z $servers ]]; then
    echo "$file names no nameserver, and CoreDNS would not start on this node."
  elif [[ " $servers " =~ \ (127\.[0-9.]+|0\.0\.0\.0|::1)\  ]]; then
    echo "$file names the nameserver ${BASH_REMATCH[1]}, which in a pod is the pod itself, so CoreDNS would ask itself on this node."
  fi
}

RESOLVER_CURE="Put the real nameservers in a file, with files, and name it in kubelet.config.resolvConf."

check_resolver() {
  local fault
  fault=$(resolver_fault)
  [[ -z $fault ]] || failed Resolver "$fault $RESOLVER_CURE"
}

# check_room_in FOLDER MIB PERCENT. Below that share of free space, the kubelet would evict every pod.
check_room_in() {
  local folder=$1 size free needed=$2
  while [[ ! -e ${folder:-/} ]]; do folder=${folder%/*}; done
  read -r size free < <(df -BM --output=size,avail "${folder:-/}/" | tail -n 1 | tr -d M)
  [[ $OWN_EVICTION_LIMITS == yes ]] || needed=$((needed + size * $3 / 100))
  ((free >= needed)) || failed Disk "the disk of $1 has $free MiB free of $size, and needs $needed. Make room, or mount a larger disk there."
}

check_disks() {
  check_room_in "$PROGRAMS" 512 0
  check_room_in "$CONTAINERD_ROOT" 1024 15
  check_room_in "$KUBELET_ROOT" 0 10
  [[ $ROLE == worker ]] || check_room_in /var/lib/etcd 512 0
}

check_site() {
  check_firewall
  check_resolver
  check_pod_network_can_run
  check_disks
}

# The server's certificate is not verified, since that takes a right clock. Nothing is sent to it.
api_server_time() {
  local answer day month year time
  answer=$(curl -sSk -m "$(scaled 5)" -o /dev/null -D - "https://$API_ENDPOINT/livez" | sed -n 's/^[Dd]ate: //p' | tr -d '\r') || return
  read -r _ day month year time _ <<<"$answer"
  [[ -n $time ]] && date -d "$(iso_time "$year" "$month" "$day" "$time")" +%s
}

# Sets CLOCK_OFFSET to the seconds by which this machine is ahead of an API server. A slow answer counts in the clock's favour.
clock_is_off() {
  local before theirs
  before=$(date +%s)
  theirs=$(api_server_time) || return
  CLOCK_OFFSET=$((before - theirs))
  ((CLOCK_OFFSET > CLOCK_TOLERANCE || theirs - $(date +%s) > CLOCK_TOLERANCE))
}

check_clock() {
  local direction="ahead of"
  clock_is_off || return 0
  ((CLOCK_OFFSET > 0)) || direction=behind
  failed Clock "its clock is ${CLOCK_OFFSET#-} s $direction the control plane's, so certificates and tokens would be refused. Keep both in step with NTP: see timedatectl."
}

# How every step runs. Scripts other than sudo.sh only define functions and constants. program.ts adds the values and the call.
# Comment lines and indentation are stripped on the way to a machine, so no script has a multi-line string.

STATE=/var/lib/pulumi-kubeadm
CONFIG=/etc/pulumi-kubeadm
PROGRAMS=/opt/pulumi-kubeadm
PKI=/etc/kubernetes/pki
MANIFESTS=/etc/kubernetes/manifests
LOOPBACK=127.0.0.1:7443
STATIC_PODS=(etcd kube-apiserver kube-controller-manager kube-scheduler)
SHARED_PKI=({ca,front-proxy-ca,etcd/ca}.{crt,key} sa.{pub,key} encryption.yaml ca-{signer,bridge}.pem pulumi-kubeadm-keys.json)

# begin STEP: from here on, commands write to the step's log, `say` to the user and `report` to the program.
begin() {
  set -euo pipefail
  shopt -s inherit_errexit nullglob
  umask 022
  # sudo's secure_path leaves out /usr/local on some distributions.
  export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C HOME=/root
  # kubeadm would copy a proxy into the static pods.
  unset {http,https,all,no}_proxy {HTTP,HTTPS,ALL,NO}_PROXY KUBECONFIG
  cd /
  WORK=$(mktemp -d /run/pulumi-kubeadm.XXXXXX)
  # For bash's own temporary files, since the disk may be full.
  TMPDIR=$WORK
  LOG=$WORK/log
  STEP=$1
  DOING="starting"
  LOCKS=()
  # A function that puts things back if the step fails.
  UNDO=true
  exec 3>&2 4>"$WORK/result" 5>&1 </dev/null &>>"$LOG"
  trap finish EXIT
}

begin_unlogged() {
  begin "$1"
  STEP=""
}

# The result may hold secrets and a failed command's output is shown, so it is printed only on success.
finish() {
  local status=$? kept=$STATE/logs/$STEP.log
  set +e
  [[ ! -d $STATE || -z $STEP ]] || install -D -m 600 "$LOG" "$kept"
  if ((status != 0)); then
    (explain_failure "$status" "$kept" >&3)
    ("$UNDO")
  else
    # A greeting of the login's shell may not have ended its line.
    (echo && cat "$WORK/result") >&5
  fi
  rm -rf "$WORK"
  exit "$status"
}

explain_failure() {
  local recent
  recent=$(tail -c "+$((${LOG_START:-0} + 1))" "$LOG" | tail -n 25 | cut -c1-400 | sed -E 's/\b[a-z0-9]{6}\.[a-z0-9]{16}\b/[token]/g')
  echo
  if [[ $recent == *[Nn]"o space left on device"* ]]; then echo "$NODE_NAME: a disk is full. Find it there with df -h, and make room."; fi
  if [[ -s $WORK/failure ]]; then
    cat "$WORK/failure"
  else
    echo "$NODE_NAME: a command failed with status $1 while $DOING. Remove the cause and run pulumi up again."
  fi
  if [[ -e $WORK/limit-ran-out || $recent == *@(deadline exceeded|ERROR CreateJob)* ]]; then
    echo "If the machines are only slow, raise timeoutFactor, which is $TIMEOUT_FACTOR. It multiplies every limit."
  fi
  [[ -z $recent ]] || printf '\nThe end of the log%s:\n%s\n' "$([[ ! -f $2 ]] || echo " ($2 on $NODE_NAME)")" "$recent"
}

# The subshell takes the SIGPIPE when the connection is gone, and the step carries on to a clean end.
say() {
  DOING=$1
  echo "--- $1"
  skip_log_so_far
  # A job beside this one may have failed already.
  ((BASHPID != $$)) || rm -f "$WORK/failure"
  (echo "$NODE_NAME: $1" >&3) || true
}

# die MESSAGE [NODE]
die() {
  echo "${2:-$NODE_NAME}: $1" >"$WORK/failure"
  exit 1
}

report() { printf '%s=%s\n' "$1" "$2" >&4; }

# report_row KEY FIELD=VALUE... prints the values with blanks between them, so only the last may hold one.
# The fields' names are not sent. A test compares them with those that the step's answer declares.
report_row() {
  local fields=("${@:2}")
  report "$1" "${fields[*]#*=}"
}

# report_lines KEY takes a value on each line of stdin.
report_lines() { sed "s/^/$1=/" >&4; }

# report_pki FOLDER reports those of the files that control-plane nodes share which are in it.
report_pki() {
  local name
  for name in "${SHARED_PKI[@]}"; do
    [[ ! -f $1/$name ]] || report_row pki "name=$name" "base64=$(base64 -w0 "$1/$name")"
  done
}

yes_or_no() { if "$@"; then echo yes; else echo no; fi; }

# Problems are collected, so that one run names them all.
problem() { echo "${2:-$NODE_NAME}: $1" >>"$WORK/problems"; }

stop_on_problems() {
  [[ -s $WORK/problems ]] || return 0
  skip_log_so_far
  cp "$WORK/problems" "$WORK/failure"
  exit 1
}

# lock NAME holds until the step ends.
lock() {
  local descriptor
  exec {descriptor}>"/run/pulumi-kubeadm-$1.lock"
  LOCKS+=("$descriptor")
  await 1800 "another step on this machine to end" "Look for it with: fuser -v /run/pulumi-kubeadm-$1.lock" flock -n "$descriptor"
}

# write_file PATH MODE takes the text on stdin. A reader, or a power cut, sees the old file or the new one.
# The commands are chained, since a caller's condition switches off `set -e`, and a full disk must not cut the file short.
write_file() {
  mkdir -p "${1%/*}" && (umask 077 && cat >"$1.new") && chmod "$2" "$1.new" && sync -d "$1.new" && mv -fT "$1.new" "$1"
}

# The commands of a step write to its log. This keeps what they have written so far out of the explanation of a failure.
skip_log_so_far() { LOG_START=$(stat -c %s "$LOG"); }

random_hex() { head -c "$1" /dev/urandom | od -An -vtx1 | tr -d ' \n'; }

# has WORD LIST...
has() {
  local word=$1
  shift
  [[ " $* " == *" $word "* ]]
}

# without WORD LIST...
without() {
  local word=$1 list
  shift
  list=" $* "
  list=${list// $word / }
  list=${list# }
  echo "${list% }"
}

# iso_time YEAR MONTH_NAME DAY HH:MM:SS, in UTC. The `date` of Rust's coreutils does not read the names of months.
iso_time() {
  local months=JanFebMarAprMayJunJulAugSepOctNovDec
  months=${months%%"$2"*}
  printf '%s-%02d-%02dT%sZ\n' "$1" $((${#months} / 3 + 1)) "${3#0}" "$4"
}

# Takes a line such as "notAfter=Jan  9 03:04:05 2027 GMT".
openssl_time() {
  local month day time year
  read -r month day time year _ <<<"${1#*=}"
  iso_time "$year" "$month" "$day" "$time"
}

# certificate_time FILE start|end prints seconds since 1970. A certificate that cannot be read counts as long expired.
certificate_time() {
  local line
  if line=$(openssl x509 -in "$1" -noout "-$2date"); then date -d "$(openssl_time "$line")" +%s; else echo 0; fi
}

# mtu_at ADDRESS prints the MTU of the interface that has it, if one does.
mtu_at() {
  local device
  device=$(ip -o address show to "$1" | sed -nE '1s/^[0-9]+: ([^ ]+).*/\1/p')
  [[ -z $device ]] || cat "/sys/class/net/$device/mtu"
}

url_host() { if [[ $1 == *:* ]]; then echo "[$1]"; else echo "$1"; fi; }
minor_of() { echo "$1" | cut -d. -f2; }
# sort puts a pre-release first only after a tilde.
is_older() { [[ $1 != "$2" && $(printf '%s\n' "${1/-/\~}" "${2/-/\~}" | sort -V | sed -n 1p) == "${1/-/\~}" ]]; }
same_text() { [[ -f $1 && -f $2 ]] && cmp -s "$1" "$2"; }

# shellcheck disable=SC2016
answers() { limited 3 bash -c 'exec 3<>"/dev/tcp/$0/$1"' "$1" "$2"; }

KUBE=(--kubeconfig /etc/kubernetes/kubelet.conf)
use_admin_credentials() { KUBE=(--kubeconfig /etc/kubernetes/admin.conf); }
kube_once() { kubectl "${KUBE[@]}" --request-timeout=$((15 * TIMEOUT_FACTOR))s --cache-dir="$WORK/kubectl" "$@"; }
kube_into_file() { kube_once "$@" >"$WORK/kube-$BASHPID"; }

# For calls that can be repeated: rides out a restart of an API server.
kube() { within 60 kube_into_file "$@" && cat "$WORK/kube-$BASHPID"; }

# json_text LINE prints a JSON string. The line has only printable characters.
json_text() {
  local text=${1//\\/\\\\}
  printf '"%s"' "${text//\"/\\\"}"
}

# The ClusterConfiguration that kubeadm keeps in the cluster, and one value from it, which comes on stdin.
kubeadm_settings() { kube get configmap kubeadm-config -n kube-system -o 'jsonpath={.data.ClusterConfiguration}'; }
kubeadm_setting() { sed -nE "s/^ {0,2}$1: [\"']?([^\"']*).*/\\1/p"; }

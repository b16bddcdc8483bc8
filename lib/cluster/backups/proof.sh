# Proves a backup: a scratch etcd starts from its snapshot, and a scratch API server decrypts the canary with its keys.
# Both are the programs that this node runs, in a network namespace of their own, from which they can reach nothing.

CANARY=pulumi-kubeadm-canary
SCRATCH=$BACKUPS/.proof
SCRATCH_NETWORK=pulumi-kubeadm-proof
SCRATCH_PROCESSES=()

# The canary is a Secret that holds the cluster's identity.
plant_canary() {
  local admin=(--kubeconfig /etc/kubernetes/admin.conf -n kube-system)
  kube_once "${admin[@]}" get secret "$CANARY" -o name || kube_once "${admin[@]}" create secret generic "$CANARY" "--from-literal=cluster=$(cluster_id)" ||
    kube_once "${admin[@]}" get secret "$CANARY" -o name
}

clear_scratch() {
  local process
  for process in "${SCRATCH_PROCESSES[@]}"; do kill -KILL "$process" || true; done
  ip netns delete "$SCRATCH_NETWORK" 2>/dev/null || true
  rm -rf "$SCRATCH"
}

# start_scratch POD ARGUMENT... The kernel ends these first if memory runs out.
start_scratch() {
  local id process
  id=$(containers_of "$1" --latest) && process=$(crictl inspect -o go-template --template '{{.info.pid}}' "$id") ||
    die "the backup cannot be proved while $1 does not run here."
  nsenter "--net=/run/netns/$SCRATCH_NETWORK" choom -n 1000 -- nice -n 19 "/proc/$process/exe" "${@:2}" &>"$WORK/$1.log" &
  SCRATCH_PROCESSES+=($!)
}

start_scratch_api() {
  local pki=$SCRATCH/pki prefix encryption=()
  prefix=$(flag_in "$(working_manifest kube-apiserver)" etcd-prefix)
  if [[ -f $pki/own-encryption.yaml ]]; then
    encryption=("--encryption-provider-config=$pki/own-encryption.yaml")
  elif [[ -f $pki/encryption.yaml ]]; then
    encryption=("--encryption-provider-config=$pki/encryption.yaml")
  fi
  start_scratch kube-apiserver --etcd-servers=http://127.0.0.1:2379 "--etcd-prefix=${prefix:-/registry}" "${encryption[@]}" \
    "--tls-cert-file=$pki/apiserver.crt" "--tls-private-key-file=$pki/apiserver.key" "--client-ca-file=$pki/ca.crt" \
    "--service-account-key-file=$pki/sa.pub" "--service-account-signing-key-file=$pki/sa.key" --service-account-issuer=https://scratch \
    "--advertise-address=$NODE_IP" --endpoint-reconciler-type=none --watch-cache=false --enable-priority-and-fairness=false
}

canary_is_readable() {
  local pki=$SCRATCH/pki value
  value=$(nsenter "--net=/run/netns/$SCRATCH_NETWORK" kubectl --kubeconfig /dev/null --server https://127.0.0.1:6443 --tls-server-name kubernetes \
    --certificate-authority "$pki/ca.crt" --client-certificate "$pki/apiserver-kubelet-client.crt" --client-key "$pki/apiserver-kubelet-client.key" \
    --request-timeout "$(scaled 10)s" get --raw "/api/v1/namespaces/kube-system/secrets/$CANARY") || return
  [[ $value == *"\"cluster\":\"$(printf %s "$(<"$SCRATCH/cluster")" | base64 -w0)\""* ]]
}

# An API server holds all pods and Secrets in memory.
require_memory_for_proof() {
  local needed free
  needed=$((400 + 2 * $(stat -c %s "$SCRATCH/snapshot.db") / MIB))
  free=$(($(sed -nE 's/^MemAvailable: *([0-9]+).*/\1/p' /proc/meminfo) / 1024))
  ((free >= needed)) || die "proving a backup takes $needed MiB of memory, and the machine has $free free. Give it more, or set etcdBackup.proofSchedule to never."
}

prove_backup() {
  say "proving $1"
  clear_scratch
  UNDO=clear_scratch
  install -d -m 700 "$SCRATCH"
  ionice -c 3 tar -xzf "$1" -C "$SCRATCH" && ionice -c 3 etcdutl snapshot restore "$SCRATCH/snapshot.db" --data-dir "$SCRATCH/etcd" ||
    die "$1 cannot be restored: it is damaged, or $BACKUPS has no room for twice etcd's size."
  # It is from before proofs were turned on, or the API was down when it was taken.
  if [[ -f $SCRATCH/canary ]]; then
    require_memory_for_proof
    ip netns add "$SCRATCH_NETWORK"
    ip -n "$SCRATCH_NETWORK" link set lo up
    start_scratch etcd "--data-dir=$SCRATCH/etcd" --unsafe-no-fsync
    start_scratch_api
    if ! wait_for 120 "a scratch API server to decrypt the canary" canary_is_readable; then
      tail -n 5 "$WORK"/{etcd,kube-apiserver}.log
      die "$1 is not proved: the Secret $CANARY could not be read from it with its own keys. Take another with npx pulumi-kubeadm backup, and keep the older ones."
    fi
    stat -c %Y "$1" | write_file "$STATE/proved-backup" 600
  fi
  clear_scratch
}

# Run by a timer.
prove_on_schedule() {
  local archives
  begin prove
  use_stage
  lock backup
  archives=("$BACKUPS"/*-scheduled.tar.gz)
  ((${#archives[@]} == 0)) || prove_backup "${archives[-1]}"
}

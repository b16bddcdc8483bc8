# shellcheck shell=bash disable=SC2034
# Names, places and versions that the lab's parts share.

# Labs with different names share only the build cache.
LAB_NAME=${LAB_NAME:-default}
# The optional parts to build.
LAB_PARTS=${LAB_PARTS-provider newer ecr ingress}
# With 1, each new machine gets a disk of its own in memory, which can be filled.
LAB_SMALL_DISKS=${LAB_SMALL_DISKS:-}
SMALL_DISK_SIZE=4g

CACHE=${LAB_CACHE:-/var/cache/pulumi-kubeadm-lab}
RUN=/var/tmp/pulumi-kubeadm-lab/$LAB_NAME
NETWORK=kubeadm-lab-$LAB_NAME
SUBNET=10.77.0
GATEWAY=$SUBNET.1
UPSTREAM_HOSTS=(dl.k8s.io github.com artifacts.k8s.io registry.k8s.io ghcr.io registry-1.docker.io)

OLDER=1.36.8
NEWER=1.37.3
declare -A ETCD_FOR=([$OLDER]=3.6.17 [$NEWER]=3.7.4)

say() { echo "lab: $*" >&2; }

die() {
  say "$@"
  exit 1
}

wants() { [[ " $LAB_PARTS " == *" $1 "* ]]; }

kubernetes_versions() {
  echo "$OLDER"
  if wants newer; then echo "$NEWER"; fi
}

# await SECONDS WHAT COMMAND...
await() {
  local limit=$1 what=$2 end=$((SECONDS + $1))
  shift 2
  until "$@" &>/dev/null; do
    ((SECONDS < end)) || die "gave up after $limit s waiting for $what"
    sleep 0.2
  done
}

[[ $LAB_NAME =~ ^[a-z0-9]+$ ]] || die "LAB_NAME may hold only lower-case letters and digits"

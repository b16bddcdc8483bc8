# shellcheck shell=bash disable=SC2034
# Names, places and versions that the lab's parts share.

# Labs with different names share only the build cache.
LAB_NAME=${LAB_NAME:-default}
# The optional parts to build.
LAB_PARTS=${LAB_PARTS-provider newer ecr ingress add-ons}
# With 1, programs that are not in the cache yet are compiled without optimizations, which is quicker.
LAB_UNOPTIMIZED=${LAB_UNOPTIMIZED:-}
# Which of the Pulumi CLIs in programs/ to use.
LAB_PULUMI=${LAB_PULUMI:-3.248.0}
# With 1, each new machine gets a disk of its own in memory, which can be filled.
LAB_SMALL_DISKS=${LAB_SMALL_DISKS:-}
SMALL_DISK_SIZE=4g
# The processors of each emulated machine that is started. A control-plane node needs two.
LAB_EMULATED_CPUS=${LAB_EMULATED_CPUS:-1}

CACHE=${LAB_CACHE:-/var/cache/pulumi-kubeadm-lab}
# The file system of F5's ingress controller, if there is one.
F5_IMAGE=$CACHE/nginx-ingress.tgz
RUN=/var/tmp/pulumi-kubeadm-lab/$LAB_NAME
NETWORK=kubeadm-lab-$LAB_NAME
SUBNET=10.77.0
GATEWAY=$SUBNET.1
# With LAB_IPV6 set, each machine also has this with its number after it.
IPV6_PREFIX=fd00:77::
UPSTREAM_HOSTS=(dl.k8s.io github.com artifacts.k8s.io registry.k8s.io ghcr.io registry-1.docker.io)

OLDER=1.36.8
NEWER=1.37.3
# The versions of etcd that their kubeadm names.
OLDER_ETCD=etcd-3.6.8
NEWER_ETCD=etcd-3.7.0
# One release of each minor that the package supports. The first comes from conda-forge.
EVERY_MINOR=(1.34.3 1.35.12 "$OLDER" "$NEWER" 1.38.0-rc.0)

say() { echo "lab: $*" >&2; }

die() {
  say "$@"
  exit 1
}

wants() { [[ " $LAB_PARTS " == *" $1 "* ]]; }

kubernetes_versions() {
  if wants minors; then
    echo "${EVERY_MINOR[@]}"
  elif wants newer; then
    echo "$OLDER $NEWER"
  else
    echo "$OLDER"
  fi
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

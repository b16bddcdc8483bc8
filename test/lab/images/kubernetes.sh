# shellcheck shell=bash
# The images that kubeadm names.

pause_program() {
  gcc -Os -static -s -o "$1/pause" -x c - <<'SOURCE'
#include <signal.h>
#include <unistd.h>
static void leave(int number) { _exit(0); }
int main(int count, char **arguments) {
  if (count > 1) return 0;
  signal(SIGTERM, leave);
  signal(SIGINT, leave);
  signal(SIGCHLD, SIG_IGN);
  for (;;) pause();
}
SOURCE
}

# Upstream's images use the kind of iptables in which the kubelet has left its hint, and so do these.
iptables_chooser() {
  local name
  install -D /dev/stdin "$1/usr/sbin/choose-iptables" <<'SCRIPT'
#!/bin/sh
kind=legacy
if /usr/sbin/xtables-nft-multi iptables -t mangle -S KUBE-IPTABLES-HINT >/dev/null 2>&1; then kind=nft; fi
exec "/usr/sbin/xtables-$kind-multi" "${0##*/}" "$@"
SCRIPT
  for name in ip{,6}tables{,-save,-restore}; do ln -s choose-iptables "$1/usr/sbin/$name"; done
}

push_kubernetes() {
  local version=$1 programs image name base chooser top
  programs=$(kubernetes_programs "$version")
  base=$(base_layer)
  chooser=$(layer iptables iptables_chooser)
  for image in $(kubeadm_images "$version"); do
    name=${image##*/}
    name=${name%%:*}
    case $name in
      pause) top=$(layer pause pause_program) ;;
      coredns) top=$(program_layer coredns coredns /coredns) ;;
      etcd) top=$(program_layer "etcd-$(etcd_version "$version")" server /usr/local/bin/etcd) ;;
      *) top=$(layer "$name" copy_into "$programs/$name" "/usr/local/bin/$name") ;;
    esac
    case $name:$version in
      pause:* | coredns:*) push "$image" "/$name" "$top" ;;
      kube-proxy:*) push "$image" "" "$base" "$chooser" "$top" ;;
      # conda-forge's builds need the C library.
      kube-*:"${EVERY_MINOR[0]}") push "$image" "" "$base" "$top" ;;
      *) push "$image" "" "$top" ;;
    esac
  done
}

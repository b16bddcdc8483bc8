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

push_kubernetes() {
  local version=$1 programs image name base top
  programs=$(program "kubernetes-$version")
  base=$(base_layer)
  for image in $("$programs/kubeadm" config images list --kubernetes-version "v$version" 2>/dev/null); do
    name=${image##*/}
    name=${name%%:*}
    case $name in
      pause) top=$(layer pause pause_program) ;;
      coredns) top=$(program_layer coredns coredns /coredns) ;;
      etcd) top=$(program_layer "etcd-${ETCD_FOR[$version]}" server /usr/local/bin/etcd) ;;
      *) top=$(program_layer "kubernetes-$version" "$name" "/usr/local/bin/$name") ;;
    esac
    case $name in
      pause | coredns) push "$image" "/$name" "$top" ;;
      kube-proxy) push "$image" "" "$base" "$top" ;;
      *) push "$image" "" "$top" ;;
    esac
  done
}

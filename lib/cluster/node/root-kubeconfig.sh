# Makes a plain `kubectl` work for root on a control-plane node.

ROOT_KUBECONFIG=/root/.kube/config

# A kubeconfig of root's own stays. So does a home that cannot be written to, since nothing here needs the link.
link_root_kubeconfig() {
  [[ -e $ROOT_KUBECONFIG || -L $ROOT_KUBECONFIG ]] && return
  install -d -m 700 "${ROOT_KUBECONFIG%/*}" && ln -s /etc/kubernetes/admin.conf "$ROOT_KUBECONFIG" || true
}

unlink_root_kubeconfig() {
  [[ $(readlink "$ROOT_KUBECONFIG") == /etc/kubernetes/admin.conf ]] || return 0
  rm -rf "$ROOT_KUBECONFIG" "${ROOT_KUBECONFIG%/*}/cache"
  rmdir "${ROOT_KUBECONFIG%/*}" || true
}

# shellcheck shell=bash
# The other images that the product runs, with their programs where upstream's images have them, and one for tests.

push_flannel() {
  local base chooser daemon installer plugin
  base=$(base_layer)
  chooser=$(layer iptables iptables_chooser)
  daemon=$(program_layer flannel flannel /opt/bin/flanneld)
  installer=$(program_layer flannel install_conf /opt/bin/install-conf)
  plugin=$(program_layer flannel-cni flannel /flannel)
  push "$(product_says cluster/pod-network/flannel 'flannelImages().flannel')" /opt/bin/flanneld "$base" "$chooser" "$daemon" "$installer"
  push "$(product_says cluster/pod-network/flannel 'flannelImages().cniPlugin')" "" "$base" "$plugin"
}

push_haproxy() {
  local base root top
  base=$(base_layer)
  root=$(image_root)
  top=$(layer haproxy copy_into "$root/usr/sbin/haproxy" /usr/local/sbin/haproxy)
  push "$(product_says cluster/endpoint/loopback 'loopbackImage()')" "" "$base" "$top"
}

# BusyBox and curl.
push_toolbox() {
  local base
  base=$(base_layer)
  push ghcr.io/lab/toolbox:1 "" "$base"
}

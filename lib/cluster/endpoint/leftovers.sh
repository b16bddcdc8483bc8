# A wipe runs without the program, so it clears away what any kind of endpoint may have left.

remove_endpoint() {
  stop_units pulumi-kubeadm-{backends,retire-proxy}.timer pulumi-kubeadm-proxy.service
  rm -f "$CONFIG"/proxy/backends.cfg
}

# What all steps on a worker share. control-plane.sh has the same functions.

# A worker uses its kubelet's credentials, which are the default.
role_choose_credentials() { :; }
role_note_installed() { :; }

# Only a definite answer counts: the API says that the Node is gone, or the kubelet's certificate has run out.
was_evicted() {
  local certificate
  certificate=$(kubelet_certificate client-current)
  if [[ -f $certificate ]] && ! openssl x509 -in "$certificate" -noout -checkend 0; then return 0; fi
  [[ $(kube_once get node "$NODE_NAME" 2>&1) == *"(NotFound)"* ]]
}

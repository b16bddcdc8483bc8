# The host's certificate store, as the Debian and Red Hat families keep it.

trust_folder() {
  if [[ -d /etc/pki/ca-trust/source/anchors ]]; then echo /etc/pki/ca-trust/source/anchors; else echo /usr/local/share/ca-certificates; fi
}

update_trust_store() {
  if command -v update-ca-trust; then
    update-ca-trust extract
  else
    find /etc/ssl/certs -xtype l -delete
    update-ca-certificates
  fi
}

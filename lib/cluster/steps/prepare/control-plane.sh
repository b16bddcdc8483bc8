# What `prepare` does on a control-plane node alone. worker.sh has the same role_ functions.

# Those outside the machine, which may need trustedCAs and preKubeadmCommands.
role_check_services() {
  check_bucket
  stop_on_problems
}

role_mend() {
  put_new_keys_in_place
  revive_static_pods
  renew_expired_certificates
  give_first_aid
}

# role_report_facts STATE
role_report_facts() {
  [[ ! -f $PKI/pulumi-kubeadm-keys.json ]] || report hasKeyRecord yes
  if [[ $1 == member ]] && within 5 static_pod_is_healthy kube-apiserver >/dev/null; then report serving yes; fi
}

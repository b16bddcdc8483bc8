# What `prepare` does on a control-plane node alone. worker.sh has the same role_ functions.

role_mend() {
  revive_static_pods
  renew_expired_certificates
  give_first_aid
}

# role_report_facts STATE
role_report_facts() {
  if [[ $1 == member ]] && within 5 static_pod_is_healthy kube-apiserver >/dev/null; then report serving yes; fi
}

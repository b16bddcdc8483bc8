# CoreDNS is an add-on with a time of its own, since it needs nodes that are Ready.

dns_answers() { [[ $(kube_once get -n kube-system deployment/coredns -o 'jsonpath={.status.availableReplicas}') == [1-9]* ]]; }

only_new_dns_pods_answer() {
  local generation seen all new
  read -r generation seen all new <<<"$(field_of deployment/coredns '{.metadata.generation} {.status.observedGeneration} {.status.replicas} {.status.updatedReplicas}')"
  [[ $seen == "$generation" && $new == "$all" ]] && dns_answers
}

dns_stays_up() {
  wait_for 180 "the new pods of $1 to answer" only_new_dns_pods_answer
}

dns_is_due() { [[ $DNS == yes && ! -v DNS_APPLIED ]] && add_on_is_due coredns deployment/coredns; }

# Applied once two nodes can take it, or all are Ready, so that its pods spread over them.
# Where it has not run so far, it may be waiting for workers or for the user's pod network, and cannot be proved.
update_dns() {
  local answered=no
  if dns_is_due; then
    say "applying CoreDNS"
    note_add_on coredns 0
    remember_add_on deployment/coredns
    if add_on_existed && dns_answers; then answered=yes; fi
    kubeadm_phase addon coredns
    [[ $answered == no ]] || prove_add_on deployment/coredns kube-dns dns_stays_up
    note_add_on coredns "${ADD_ON_DIGEST[coredns]}"
  fi
  DNS_APPLIED=yes
}

dns_can_spread() {
  local name count=0
  for name in "${!HAS_NODE[@]}"; do
    [[ ${NODE[$name/ready]} != True || -n ${NODE[$name/taints]#"node-role.kubernetes.io/control-plane=:NoSchedule "} ]] || count=$((count + 1))
  done
  ((count > 1))
}

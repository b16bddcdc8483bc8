# A kubelet registers its Node again whenever it starts, so a removed machine that boots before it is wiped would be back
# in the cluster, and in no list. A fence is an admission policy's binding that refuses this for one name, until it is listed again.

FENCE=pulumi-kubeadm-removed
KEPT_FENCES=500
ADMISSION='"apiVersion":"admissionregistration.k8s.io/v1"'
NODE_CREATION='"apiGroups":[""],"apiVersions":["v1"],"resources":["nodes"],"operations":["CREATE"]'

fence_policy() {
  printf '{%s,"kind":"ValidatingAdmissionPolicy","metadata":{"name":"%s"},"spec":{"failurePolicy":"Ignore",' "$ADMISSION" "$FENCE"
  printf '"matchConstraints":{"resourceRules":[{%s}]},"validations":[{"expression":%s,"message":"%s"}]}}\n' "$NODE_CREATION" \
    "$(json_text '!("system:nodes" in request.userInfo.groups)')" \
    "this node was removed. List it in the Pulumi program again, or delete this binding to let it register."
}

fence_binding() {
  printf '{%s,"kind":"ValidatingAdmissionPolicyBinding","metadata":{"name":"%s.%s","labels":{"pulumi-kubeadm/fence":""}},' "$ADMISSION" "$FENCE" "$1"
  printf '"spec":{"policyName":"%s","validationActions":["Deny"],' "$FENCE"
  printf '"matchResources":{"resourceRules":[{%s,"resourceNames":["%s"]}]}}}\n' "$NODE_CREATION" "$1"
}

# fence_off NAME...
fence_off() {
  local name
  { fence_policy && for name in "$@"; do fence_binding "$name"; done; } >"$WORK/fences-$BASHPID.json"
  apply_objects "$WORK/fences-$BASHPID.json"
}

# lift_fences NAME... Those beyond the newest KEPT_FENCES go too.
lift_fences() {
  local fences fence count=0 lifted=()
  fences=$(kube get validatingadmissionpolicybindings -l pulumi-kubeadm/fence --sort-by .metadata.creationTimestamp -o name) || return
  for fence in $(tac <<<"$fences"); do
    count=$((count + 1))
    if ((count > KEPT_FENCES)) || has "${fence#*/"$FENCE".}" "$@"; then lifted+=("${fence#*/}"); fi
  done
  for fence in "${lifted[@]}"; do
    printf '{%s,"kind":"ValidatingAdmissionPolicyBinding","metadata":{"name":"%s"}}\n' "$ADMISSION" "$fence"
  done >"$WORK/lifted.json"
  ((${#lifted[@]} == 0)) || kube delete -f "$WORK/lifted.json" --ignore-not-found --wait=false
}

# Images are pulled through CRI with credentials that we supply: neither kubeadm nor the sandbox asks the kubelet's plugins.

# Asks the registry's credential plugin, as the kubelet would. Prints user:password in base64.
ask_plugin() {
  local image=$1 host=${1%%/*} answer user password
  answer=$(
    eval "${PLUGIN_ENVIRONMENT[$host]}"
    printf '{"apiVersion":"credentialprovider.kubelet.k8s.io/v1","kind":"CredentialProviderRequest","image":"%s"}' "$image" |
      with_http_proxy limited 60 "$STAGE/kubelet$CONFIG/credential-providers/${PLUGIN_FOR[$host]}"
  ) || die "the credential plugin got no token for $host. Check the keys, or the machine's role and its pull policy."
  user=$(sed -nE 's/.*"username":"([^"]*)".*/\1/p' <<<"$answer")
  password=$(sed -nE 's/.*"password":"([^"]*)".*/\1/p' <<<"$answer")
  printf '%s:%s' "$user" "$password" | base64 -w0
}

pull_as() { CRICTL_AUTH=$1 limited 900 crictl pull "$2"; }

# why_not_pulled ERROR. The error's last lines are in the log, below this.
why_not_pulled() {
  case ${1,,} in
    *toomanyrequests* | *"too many requests"*)
      echo "It limits how often one address may pull, and that limit is used up. Wait, or give registries a login or a mirror for it." ;;
    *"no space left"*) echo "containerd's disk is full." ;;
    *x509:*) echo "Its certificate is not trusted. Give registries or trustedCAs its CA, and check this machine's clock." ;;
    *"no such host"* | *"dial tcp"* | *proxyconnect*)
      echo "The machine does not reach it. Check its DNS and firewall; httpProxy or a mirror in registries may help." ;;
    *) echo "Check that the image is there, and that registries has the right credentials and CA for that host." ;;
  esac
}

pull() {
  local image=$1 host=${1%%/*} credentials attempt error
  credentials=${PULL_AUTH[$host]:-}
  if [[ -n ${PLUGIN_FOR[$host]:-} ]]; then credentials=$(ask_plugin "$image") || return; fi
  for attempt in 1 2 3; do
    if error=$(pull_as "$credentials" "$image" 2>&1); then return; fi
    echo "$error"
    sleep "$attempt"
  done
  die "could not pull $image from $host. $(why_not_pulled "$error")"
}

# kubeadm knows which images a version needs, and under which names.
list_images() {
  local names
  names=$(kubeadm config images list --config "$STAGE/images.yaml")
  PAUSE_IMAGE=$(grep -E '/pause:[^/]+$' <<<"$names")
  [[ $ROLE == control-plane ]] || names=$(grep -E '/(pause|kube-proxy):[^/]+$' <<<"$names")
  [[ $KUBE_PROXY_MODE != none ]] || names=$(grep -v /kube-proxy: <<<"$names")
  mapfile -t IMAGES <<<"$names"
  IMAGES+=("${EXTRA_IMAGES[@]}")
}

missing_images() {
  local image
  for image in "${IMAGES[@]}"; do
    endpoint_has_image "$image" || crictl inspecti -q "$image" &>/dev/null || echo "$image"
  done
}

# The label keeps the kubelet from collecting the one image that it could not pull again by itself.
pull_images() {
  local image missing job jobs=() status=0
  mapfile -t missing < <(missing_images)
  ((${#missing[@]} == 0)) || say "pulling images from $(printf '%s\n' "${missing[@]%%/*}" | sort -u | xargs)"
  for image in "${missing[@]}"; do
    pull "$image" &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do wait "$job" || status=1; done
  ((status == 0)) && ctr -n k8s.io images label "$PAUSE_IMAGE" io.cri-containerd.pinned=pinned
}

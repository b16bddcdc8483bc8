# shellcheck shell=bash
# Compiles the programs that a lab lacks before anything else, so that it can say how far it is.

# A program that is not named here is still built, when it is first needed.
wanted_programs() {
  echo "kubernetes-$OLDER" "pulumi-$LAB_PULUMI" coredns containerd flannel crictl "$OLDER_ETCD"
  echo pulumi-language-nodejs crane runc cni-plugins flannel-cni
  if wants newer || wants minors; then echo "kubernetes-$NEWER" "$NEWER_ETCD"; fi
  if wants minors; then echo "kubernetes-${EVERY_MINOR[1]}" "kubernetes-${EVERY_MINOR[4]}"; fi
  if wants provider; then echo pulumi-kubernetes; fi
  if wants ecr; then echo ecr-credential-provider; fi
  if wants ingress; then echo ingress-nginx; fi
  if wants add-ons; then echo kube-router local-path-provisioner metrics-server; fi
  if wants conformance; then echo e2e sample-apiserver; fi
  if wants languages; then echo pulumi-language-yaml; fi
}

# The images' names are the product's.
install_product() { [[ -d $LAB_SOURCE/../../dist ]] || (cd "$LAB_SOURCE/../.." && npm ci --no-audit --no-fund); }

# Downloads wait for the network and compilers for the processors, so they go side by side.
# What fails here is tried again when it is needed, and then says why.
download_ahead() {
  local name
  for name in "$@"; do (cd "$LAB_SOURCE/programs/$name" && go list -deps tool) || true; done
  (root_for plain) || true
  (image_root) || true
  install_product || true
} &>/dev/null

# Go prints a line for each of some thousand modules, which would bury the progress.
without_downloads() { sed -u '/^go: downloading /d'; }

build_programs() {
  local name missing=() number=0 downloads
  for name in $(wanted_programs); do
    [[ -d $(program "$name" cache_folder) ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  download_ahead "${missing[@]:1}" &
  downloads=$!
  for name in "${missing[@]}"; do
    number=$((number + 1))
    PROGRESS="part $number of ${#missing[@]}, after $((SECONDS / 60)) min: " program "$name" 2>&1 >/dev/null | without_downloads >&2
  done
  wait "$downloads"
}

# shellcheck shell=bash
# The files that upstream.mjs serves under upstream's own addresses, each with its digest beside it.

release_file() {
  cp "$2" "$1/file"
  sha256sum <"$1/file" | cut -d' ' -f1 >"$1/sha256"
}

# release_archive OUT FOLDER PREFIX
release_archive() {
  tar -C "$2" --transform "s,^\.,$3," -cf - . | gzip -1 >"$1/file"
  sha256sum <"$1/file" | cut -d' ' -f1 >"$1/sha256"
}

# offer NAME BUILDER ARGUMENT...
offer() {
  local name=$1 folder
  shift
  folder=$(cached "release-$name" "$@")
  ln -sfn "$folder" "$RUN/mirror/$name"
}

offer_archive() {
  local folder
  folder=$(program "$1")
  offer "$1" release_archive "$folder" "$2"
}

offer_file() {
  local folder
  folder=$(program "$2")
  offer "$1" release_file "$folder/$3"
}

build_mirror() {
  local version name runc
  mkdir -p "$RUN/mirror"
  for version in $(kubernetes_versions); do
    for name in kubeadm kubelet kubectl; do offer_file "$name-$version" "kubernetes-$version" "$name"; done
    offer_archive "etcd-${ETCD_FOR[$version]}" etcd-linux
    ln -sfn "etcd-${ETCD_FOR[$version]}" "$RUN/mirror/etcd-${ETCD_FOR[$version]%.*}"
  done
  offer_archive containerd bin
  offer_archive cni-plugins .
  offer_archive crictl .
  runc=$(debian_runc)
  offer runc release_file "$runc/runc"
  if wants ecr; then offer_file ecr-credential-provider ecr-credential-provider ecr-credential-provider; fi
}

# shellcheck shell=bash
# Upstream's programs, built from the Go modules that programs/ names.

# program NAME prints the folder that holds its executables. `program NAME cache_folder` does not build them.
# With LAB_UNOPTIMIZED, an optimized build that is already in the cache is used all the same.
program() {
  local sources way=${2:-cached}
  [[ -d $LAB_SOURCE/programs/$1 ]] || die "there is no Go module for $1 in $LAB_SOURCE/programs"
  sources=$(cd "$LAB_SOURCE/programs/$1" && find . -type f -print0 | LC_ALL=C sort -z | xargs -0 cat | digest)
  if [[ $1 == runc ]]; then
    "$way" runc build_runc "$sources"
  elif [[ -n $LAB_UNOPTIMIZED && ! -d $(cache_folder "$1" go_build "$1" "$sources") ]]; then
    "$way" "$1" go_build "$1" "$sources" unoptimized
  else
    "$way" "$1" go_build "$1" "$sources"
  fi
}

# Static and with seccomp, as upstream releases it. With the compiler's flags of `go_build`, the two share Go's library.
build_runc() {
  cd "$LAB_SOURCE/programs/runc" || return
  GOGC=400 CGO_ENABLED=1 go build -trimpath -gcflags=all=-dwarf=false -tags seccomp,netgo,osusergo \
    -ldflags "-s -w -linkmode external -extldflags -static" -o "$1/" tool
}

# go_build OUT NAME DIGEST [unoptimized]
# Builds the module's tools. Two files beside go.mod can add to that: `ldflags`, and `toolchain` for a newer Go.
go_build() {
  local out=$1 stamps="" compiler=-dwarf=false flags
  cd "$LAB_SOURCE/programs/$2" || return
  GOPROXY=$(go env GOPROXY | sed 's/,direct$//')
  export GOPROXY GOGC=400 CGO_ENABLED=0
  [[ $2 != flannel ]] || CGO_ENABLED=1
  # These are large, share no packages with the rest and do little work, so they are not worth optimizing.
  [[ $2 != pulumi-kubernetes && $2 != ingress-nginx ]] || compiler+=" -N -l"
  [[ ! -f ldflags ]] || stamps=$(tr '\n' ' ' <ldflags)
  [[ ! -f toolchain ]] || export "GOTOOLCHAIN=$(<toolchain)"
  flags=(-trimpath -gcflags="all=$compiler" -tags "no_btrfs,no_devmapper,no_zfs" -ldflags "-s -w $stamps")
  # An unoptimized build still optimizes Go's own library, which does the cryptography.
  [[ ${4:-} != unoptimized ]] || flags+=(-gcflags="all=-dwarf=false -N -l" -gcflags=std=-dwarf=false)
  go build "${flags[@]}" -o "$out/" tool
  # Kubernetes' end-to-end tests are a Go test, and their images take some files from its source.
  if [[ $2 == e2e ]]; then
    go test -c -vet=off "${flags[@]}" -o "$out/e2e.test" k8s.io/kubernetes/test/e2e
    cp -r --no-preserve=mode "$(go list -m -f '{{.Dir}}' k8s.io/kubernetes)/test/images" "$out/images"
  fi
}

# from_conda OUT PACKAGE...
from_conda() {
  command -v micromamba >/dev/null || die "this part takes ${*:2} from conda-forge, and needs micromamba for that"
  micromamba create --quiet --yes --override-channels --channel conda-forge --always-copy --prefix "$1/conda" "${@:2}"
}

# kubernetes_programs VERSION prints the folder that holds them.
kubernetes_programs() {
  local folder
  if [[ $1 == "${EVERY_MINOR[0]}" ]]; then
    folder=$(cached "kubernetes-$1" from_conda kubernetes-{server,node,client}"=$1")
    echo "$folder/conda/bin"
  else
    program "kubernetes-$1"
  fi
}

kubeadm_images() {
  local programs
  programs=$(kubernetes_programs "$1")
  "$programs/kubeadm" config images list --kubernetes-version "v$1" 2>/dev/null
}

# The version of etcd that kubeadm names for a version of Kubernetes.
etcd_version() { kubeadm_images "$1" | sed -nE 's|.*/etcd:([0-9.]+)-.*|\1|p'; }

link_node() {
  local folder
  folder=$(cached node from_conda nodejs=24.16.0)
  ln -sf "$folder/conda/bin/node" "$RUN/bin/"
}

link_s3_server() {
  local folder
  folder=$(cached seaweedfs from_conda seaweedfs=4.18)
  ln -sf "$folder/conda/bin/weed" "$RUN/bin/"
}

# Pulumi's host for Python can be built as a Go module only up to 3.68, which makes no SDKs.
link_language_hosts() {
  local folder
  link_program pulumi-language-yaml pulumi-language-yaml
  link_program pulumi-language-yaml generate-go-sdk
  folder=$(cached pulumi-language-python from_conda pulumi-sdk-python=3.125.0)
  ln -sf "$folder"/conda/bin/pulumi-language-python{,-exec} "$RUN/bin/"
}

link_program() {
  local folder
  folder=$(program "$1")
  ln -sf "$folder/$2" "$RUN/bin/"
}

# What `lab run` has on its PATH.
build_tools() {
  mkdir -p "$RUN/bin"
  link_program "pulumi-$LAB_PULUMI" pulumi
  link_program pulumi-language-nodejs pulumi-language-nodejs
  link_program "kubernetes-$OLDER" kubectl
  link_program crane crane
  if wants provider; then link_program pulumi-kubernetes pulumi-resource-kubernetes; fi
  if wants add-ons; then link_program coredns coredns; fi
  if wants languages; then link_language_hosts; fi
  if wants node; then link_node; fi
  if wants s3; then link_s3_server; fi
  if wants conformance; then
    link_program e2e e2e.test
    link_program e2e ginkgo
  fi
}

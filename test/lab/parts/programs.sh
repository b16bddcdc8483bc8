# shellcheck shell=bash
# Upstream's programs, built from the Go modules that programs/ names.

# program NAME prints the folder that holds its executables.
program() {
  local sources
  sources=$(cd "$LAB_SOURCE/programs/$1" && find . -type f -print0 | LC_ALL=C sort -z | xargs -0 cat | digest)
  cached "$1" go_build "$1" "$sources"
}

go_build() {
  local out=$1 cgo=0 stamps="" compiler=-dwarf=false
  cd "$LAB_SOURCE/programs/$2" || return
  [[ $2 != flannel ]] || cgo=1
  # These are large, share no packages with the rest and do little work, so they are not worth optimizing.
  [[ $2 != pulumi-kubernetes && $2 != ingress-nginx ]] || compiler+=" -N -l"
  [[ ! -f ldflags ]] || stamps=$(tr '\n' ' ' <ldflags)
  GOPROXY=$(go env GOPROXY | sed 's/,direct$//') GOGC=400 CGO_ENABLED=$cgo \
    go build -trimpath -gcflags="all=$compiler" -tags no_btrfs,no_devmapper,no_zfs -ldflags "-s -w $stamps" -o "$out/" tool
}

link_program() {
  local folder
  folder=$(program "$1")
  ln -sf "$folder/$2" "$RUN/bin/"
}

# What `lab run` has on its PATH.
build_tools() {
  mkdir -p "$RUN/bin"
  link_program pulumi pulumi
  link_program pulumi-language-nodejs pulumi-language-nodejs
  link_program "kubernetes-$OLDER" kubectl
  link_program crane crane
  if wants provider; then link_program pulumi-kubernetes pulumi-resource-kubernetes; fi
}

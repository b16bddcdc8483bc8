# shellcheck shell=bash
# Build results, kept outside the checkout under a digest of their inputs.

digest() { sha256sum | cut -c1-12; }

# cache_folder NAME BUILDER ARGUMENT... prints where that result is, or will be.
# The key is the builder's text and its arguments, so pass other cached folders as arguments.
cache_folder() { echo "$CACHE/$1-$({ declare -f "$2" && echo "${@:3}"; } | digest)"; }

# cached NAME BUILDER ARGUMENT... prints the folder that `BUILDER FOLDER ARGUMENT...` filled.
cached() {
  local name=$1 builder=$2 folder
  folder=$(cache_folder "$@")
  shift 2
  if [[ ! -d $folder ]]; then
    mkdir -p "$CACHE"
    (
      flock 9
      [[ ! -d $folder ]] || exit 0
      say "${PROGRESS:-}building $name"
      rm -rf "$folder.part"
      mkdir "$folder.part"
      "$builder" "$folder.part" "$@" >&2
      mv "$folder.part" "$folder"
    ) 9>"$folder.lock"
  fi
  echo "$folder"
}

install_host_packages() {
  local tool missing=()
  local -A package=([mmdebstrap]=mmdebstrap [ip]=iproute2 [ssh]=openssh-client [sshd]=openssh-server [gcc]=build-essential
    [docker-registry]=docker-registry [openssl]=openssl [jq]=jq [unshare]=util-linux [tinyproxy]=tinyproxy-bin
    [pkg-config]=pkg-config)
  if wants emulator; then package+=([mkfs.ext4]=e2fsprogs); fi
  for tool in "${!package[@]}"; do
    command -v "$tool" >/dev/null || missing+=("${package[$tool]}")
  done
  [[ -e /usr/include/seccomp.h ]] || missing+=(libseccomp-dev)
  command -v go >/dev/null || die "the lab builds its programs with Go 1.26 or later: install it from https://go.dev/dl/"
  ((${#missing[@]})) || return 0
  command -v apt-get >/dev/null || die "install these first: ${missing[*]}"
  say "installing ${missing[*]}"
  apt-get update -qq || say "some package lists were not updated"
  # Runlevel 1 keeps the packages from starting their services on the host.
  RUNLEVEL=1 DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
}

# shellcheck shell=bash
# The images that Kubernetes' conformance tests run, made from the tests' own source and Debian's packages.

# What BusyBox's and Debian's own images have, and unpacked packages lack.
add_accounts() {
  printf '%s\n' root:x:0:0:root:/root:/bin/sh www-data:x:33:33::/var/www:/bin/false nobody:x:65534:65534::/home:/bin/false >"$1/etc/passwd"
  printf '%s\n' root:x:0: www-data:x:33: nogroup:x:65534: >"$1/etc/group"
  mkdir -p "$1"/{root,home,var/log}
}

# Debian 13 has the BusyBox that the tests name. Debian's build of its shell drops variables such as data-1, and Bash keeps them.
busybox_root() {
  unpacked_debian "$1" base-files,bash trixie
  ln -sf bash "$1/bin/sh"
  add_accounts "$1"
}

# The tests use OpenBSD's flags to nc.
network_tools_root() {
  unpacked_debian "$1" bash,curl,netcat-openbsd,bind9-dnsutils,iproute2,util-linux,libc-bin
  add_accounts "$1"
  ln -sf nc.openbsd "$1/bin/nc"
}

# agnhost_files ROOT PROGRAMS
agnhost_files() {
  cp "$2/agnhost" "$2"/images/agnhost/porter/localhost.{crt,key} "$1"
  ln -s agnhost "$1/agnhost-2"
  mkdir "$1/uploads" "$1/etc"
  add_accounts "$1"
  # The test of image volumes knows the mounted image by the name of upstream's base.
  echo 'NAME="Debian, in place of Alpine Linux"' >"$1/etc/os-release"
  echo user-defined-in-image:x:1000:1000::/home:/bin/sh >>"$1/etc/passwd"
  printf '%s\n' user-defined-in-image:x:1000: group-defined-in-image:x:50000:user-defined-in-image >>"$1/etc/group"
}

nginx_root() {
  unpacked_debian "$1" nginx
  add_accounts "$1"
  mkdir -p "$1"/{run,var/lib/nginx,var/log/nginx}
  printf '%s\n' 'daemon off;' 'error_log stderr;' 'events {}' \
    'http { access_log /dev/stdout; server { listen 80; root /usr/share/nginx/html; } }' >"$1/etc/nginx/nginx.conf"
}

setuid_program() { install -D -m 6755 "$2" "$1$3"; }

# push_test_image NAME ENTRYPOINT[:COMMAND] LAYER... pushes it under each tag that the tests ask for, which are in WANTED_IMAGES.
push_test_image() {
  local image images
  images=$(grep "^registry.k8s.io/e2e-test-images/$1:" <<<"$WANTED_IMAGES") || die "the tests name no image $1"
  for image in $images; do push "$image" "${@:2}"; done
}

push_conformance_images() {
  local programs busybox tools agnhost coredns top pet WANTED_IMAGES
  programs=$(program e2e)
  WANTED_IMAGES=$("$programs/e2e.test" --list-images)
  busybox=$(layer busybox busybox_root)
  tools=$(layer network-tools network_tools_root)
  agnhost=$(layer agnhost agnhost_files "$programs")
  coredns=$(program_layer coredns coredns /coredns)
  push_test_image busybox :sh "$busybox"
  push_test_image glibc-dns-testing :bash "$tools" "$coredns"
  push_test_image agnhost /agnhost:pause "$tools" "$coredns" "$agnhost"
  for pet in nautilus kitten; do
    top=$(layer "$pet" copy_tree "$programs/images/$pet/html")
    push_test_image "$pet" /agnhost:test-webserver "$tools" "$coredns" "$agnhost" "$top"
  done
  top=$(layer nginx nginx_root)
  push_test_image nginx :nginx "$top"
  top=$(layer nonewprivs setuid_program "$programs/nonewprivs" /usr/local/bin/nnp)
  push_test_image nonewprivs :nnp "$busybox" "$top"
  top=$(program_layer sample-apiserver sample-apiserver /sample-apiserver)
  push_test_image sample-apiserver /sample-apiserver "$busybox" "$top"
}

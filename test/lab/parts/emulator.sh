# shellcheck shell=bash
# Machines with a kernel of their own, under QEMU's software emulation. They need no virtualization in the host's processor.

is_emulated() { [[ $(kind_of "$1") == emulated ]]; }

# Turns what `install_disk` has laid over the shared root into a disk, and makes another for swap.
make_disk_images() {
  local machine=$RUN/machines/$1 disk=$RUN/machines/$1/disk
  rm "$disk/upper/etc/resolv.conf"
  mkdir -p "$disk/upper/etc/systemd/network" "$disk/whole"
  printf '%s\n' '[Match]' Name=eth0 '[Network]' "Address=$(address_of "$1")/24" "Gateway=$GATEWAY" "DNS=$GATEWAY" \
    >"$disk/upper/etc/systemd/network/10-lab.network"
  # shellcheck disable=SC2016
  unshare --mount sh -c 'mount -t overlay overlay -o "lowerdir=$1/upper:$2/base/" "$1/whole" && mkfs.ext4 -q -d "$1/whole" "$1/root.img" 16G' \
    make-disk "$disk" "$machine" >&2
  install -m 600 /dev/null "$disk/swap.img"
  truncate -s 256M "$disk/swap.img"
  mkswap -q "$disk/swap.img"
}

# Becomes the emulator, whose output is the machine's console. A reboot happens inside it.
emulate() {
  local machine=$RUN/machines/$1 number
  number=$(<"$machine/number")
  ip -n "$NETWORK" tuntap add "v$number" mode tap
  ip -n "$NETWORK" link set "v$number" master br0 up
  # Newer processors have wide vector instructions, which are slow to emulate.
  exec nsenter --net="/run/netns/$NETWORK" qemu-system-x86_64 -accel tcg,tb-size=1024 -cpu Westmere -smp "$LAB_EMULATED_CPUS" -m 2048 \
    -nodefaults -display none -serial stdio -kernel "$machine"/base/boot/vmlinuz-* -initrd "$machine"/base/boot/initrd.img-* \
    -append 'root=/dev/vda rw console=ttyS0 quiet net.ifnames=0 mitigations=off' \
    -drive "file=$machine/disk/root.img,if=virtio,format=raw,cache=unsafe" -drive "file=$machine/disk/swap.img,if=virtio,format=raw" \
    -device virtio-rng-pci -netdev "tap,id=cable,ifname=v$number,script=no,downscript=no" \
    -device "virtio-net-pci,netdev=cable,romfile=,mac=02:00:00:00:01:$(printf %02x "$number")"
}

# run_over_ssh NAME PROGRAM ARGUMENT... The host cannot enter an emulated machine any other way.
run_over_ssh() {
  local name=$1
  shift
  exec nsenter --net="/run/netns/$NETWORK" ssh -F none -i "$RUN/id" -o BatchMode=yes -o LogLevel=error \
    -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null "root@$(address_of "$name")" "${*@Q}"
}

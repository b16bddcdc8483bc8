import { table } from "./table";

const RESOLVER = `KUBELET_RESOLVER=auto; failing systemctl; F=$ROOT/etc/resolv.conf; file $F "nameserver 192.0.2.1"`;
const DISKS = `CONTAINERD_ROOT=/a/b KUBELET_ROOT=/a/c OWN_EVICTION_LIMITS=no; df() { echo "Size Avail"; echo "100000M \${FREE}M"; }`;
/** The API server's time is 1000. */
const CLOCK = `API_ENDPOINT=api; printing curl "date: Thu, 01 Jan 1970 00:16:40 GMT"; date() { if [[ $1 == +%s ]]; then echo $NOW; else command date "$@"; fi; }`;
const FOLDERS = `containerd_settings() { cat "$1"; }; LIVE=$ROOT/etc/containerd/config.toml
  UNIT=$STAGE/kubelet/etc/systemd/system/kubelet.service.d/90-pulumi-kubeadm.conf
  file $LIVE "root = '/a'"; file $STAGE/containerd$LIVE "root = '/a'"; file $STAGE/containerd/etc/containerd/config.toml "root = '/a'"`;
const NEWCOMER = `joined cp1; ROLE=worker; listed w1 cluster=; read_nodes; printing mtu_at 1500`;
/** As kubeadm writes one. */
const MANIFEST = `manifest() { mkdir -p "\${1%/*}"; printf '%s\\n' "    - --$2" "    - mountPath: /in" "      name: mine" "  volumes:" \\
    "  - hostPath:" "      path: $ROOT/out" "    name: mine" >"$1"; }
  OLD=$MANIFESTS/kube-apiserver.yaml NEW=$WORK/manifests/kube-apiserver.yaml; file $PKI/encryption.yaml 'secret: "b3Vycw=="'`;
const ETCD = `joined cp1; members cp1; IS_LAST=yes; printing df 100M`;

// biome-ignore format: a row to a line or two
export const site = [
  ...table("worker", RESOLVER, "check_resolver",
    ["a resolver on the machine itself", "file $F 'nameserver 127.0.0.1'", "file $F 'nameserver 10.127.0.1'", "names the nameserver 127.0.0.1, which in a pod is the pod itself"],
    ["one among others", "echo $'nameserver\\t::1\\r' >>$F", "KUBELET_RESOLVER=''", "names the nameserver ::1"],
    ["a file with no nameserver", "file $F '# nameserver 192.0.2.1'", "KUBELET_RESOLVER=$PWD/own; file $PWD/own 'nameserver 192.0.2.1'", "[Resolver]"],
    ["a systemd-resolved without servers", "succeeding systemctl", "file $ROOT/run/systemd/resolve/resolv.conf \"$(<$F)\"", "resolve/resolv.conf names no nameserver"],
  ),
  ...table("worker", "FLANNEL_BACKEND=vxlan; failing unshare install_extra_modules; printing uname 6.1", "check_pod_network_can_run",
    ["a kernel without vxlan", "", "FLANNEL_BACKEND=", "[Vxlan] the kernel has no vxlan module"],
    ["one whose extra modules cannot be installed", "", "install_extra_modules() { succeeding unshare; }", "[Vxlan]"],
  ),
  ...table("worker", DISKS, "check_disks",
    ["a disk on which the kubelet would evict", "FREE=16023", "FREE=16024", "[Disk] the disk of /a/b has 16023 MiB free of 100000, and needs 16024."],
    ["a disk without room for the images", "OWN_EVICTION_LIMITS=yes FREE=1023", "FREE=1024", "needs 1024"],
  ),
  ...table("worker", CLOCK, "check_clock",
    ["a clock that is ahead", "NOW=1061", "NOW=1060", "[Clock] its clock is 61 s ahead of the control plane's"],
    ["a clock that is behind", "NOW=700", "NOW=940", "300 s behind"],
  ),
  ...table("worker", FOLDERS, "check_stage_against_member",
    ["a new root for containerd", `file $LIVE "root = '/b'"`, "set_pending containerd", "[DataFolder] containerd runs with root = /b, and cannot change to root = /a"],
    ["a new root-dir for the kubelet", `file $STAGE/kubelet$ROOT\${UNIT#$STAGE/kubelet} '"--root-dir=/b"'; file $UNIT '"--root-dir=/b"'`,
      `for unit in $(find $STAGE/kubelet -name '*.conf'); do file $unit '"--root-dir='$ROOT'/var/lib/kubelet/"'; done`, "cannot change to /b"],
  ),
  ...table("pool admit", NEWCOMER, "check_mtus",
    ["a newcomer with another MTU", "MTU_OF[w1]=9001", "node w1; read_nodes", "w1: [MTU] its interface with 192.0.2.21 has the MTU 9001, and that of cp1 has 1500"],
  ),
  ...table("pool admit", `${NEWCOMER}; file $MANIFESTS/kube-apiserver.yaml '- --enable-bootstrap-token-auth=false'`, "check_tokens_work",
    ["a worker where tokens are off", "TOKEN_OF[w1]=abc.def", "node w1; read_nodes", "w1: a worker joins with a bootstrap token"],
  ),
  ...table("control-plane", MANIFEST, "require_stored_data_readable",
    ["a new etcd-prefix", "manifest $OLD v=1; manifest $NEW etcd-prefix=/mine", "manifest $OLD etcd-prefix=/mine", "under the etcd-prefix /registry, and with /mine"],
    ["to trade the user's own encryption for ours, which has no key yet",
      "manifest $OLD encryption-provider-config=/in/e.yaml; manifest $NEW encryption-provider-config=$PKI/encryption.yaml; rm $PKI/encryption.yaml",
      "manifest $OLD profiling=false", "[StoredData] the Secrets are encrypted with your own"],
    ["an encryption configuration without our key",
      "manifest $OLD encryption-provider-config=$PKI/encryption.yaml; manifest $NEW encryption-provider-config=/in/e.yaml; file $STAGE/files$ROOT/out/e.yaml 'secret: bWluZQ=='",
      "echo 'secret: b3Vycw==' >>$STAGE/files$ROOT/out/e.yaml", "[StoredData] the Secrets are encrypted with the key in"],
  ),
  ...table("cli", ETCD, "step_defragment",
    ["a member that does not answer", "members cp2 cp3; etcd_member cp1 down", "etcd_member cp1", "etcd does not answer here"],
    ["a disk without room for the new file", "ETCD_IN_USE=$((100 * MIB))", "printing df 121M", "takes 121 MiB on the disk of"],
    ["an etcd that is full of live data", "ETCD_QUOTA=$((50 * MIB)) ETCD_SIZE=$((50 * MIB)) ETCD_IN_USE=$((49 * MIB))", "ETCD_IN_USE=$((40 * MIB))", "etcd is still full: it holds 49 MiB"],
  ),
  ...table("settle", "joined cp1; PROBE_SET=set PAUSE_IMAGE=pause; declare -A PAUSE_OF=(); printing random_hex 1; succeeding delete_probes", "start_probes w1",
    ["to go on when the API takes no probes", "API_IS=down", "API_IS=up", "the cluster took no pods with which to prove the network"],
  ),
  ...table("settle", "joined cp1; TOUCHED=(w1); file $STATE/staged/cp1/node.sh; prove_network() { touch $WORK/doubts; fault w1 broken.; }", "require_working_network",
    ["a network that fails its proof", "", "IGNORED=(podnetwork)", 'w1: [PodNetwork] broken. To go on regardless, add "PodNetwork"'],
  ),
];

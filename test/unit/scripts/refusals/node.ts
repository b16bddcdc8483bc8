import { table } from "./table";

const JOIN = `joined w1 state blank; API_SERVERS=() CA_CERTIFICATE=ca; file $STATE/token
  succeeding install_node start_endpoint await_api write_discovery run_kubeadm become_fresh_member set_api_servers`;
const DOWNLOAD = `ARCH=amd64; declare -A DOWNLOADS=([amd64/tool]="1 file https://me:secret@mirror.example/tool sums")
  PUBLISHED=$(echo program | sha256sum | cut -c1-64) SERVED=program
  curl() { if grep -q sums; then echo $PUBLISHED; else echo $SERVED; fi >"\${*: -1}"; }`;
/** The group has been applied before, and differs now. */
const SERVICE = (name) => `echo old | stage ${name} $CONFIG/settings 600; update_group ${name}
  echo new | stage ${name} $CONFIG/settings 600; is_old() { [[ $(<$CONFIG/settings) == old ]]; }
  succeeding restart_and_wait pull_images containerd_starts_sandbox kubelet_stays_up`;
const KERNEL = `file $ROOT/proc/filesystems overlay; mkdir -p $ROOT/proc/sys/net/{ipv4,bridge}; failing modprobe; printing uname 6.1`;
const TOOLS =
  "KUBE_PROXY_MODE=iptables TRUSTED_CAS=(); file $ROOT/etc/os-release; succeeding curl tar iptables ip losetup modprobe update-ca-trust";
const FOUND = `ROLE=control-plane; succeeding report_found_node kube kubeadm render_manifests
  for pod in etcd kube-{apiserver,controller-manager,scheduler}; do file $MANIFESTS/$pod.yaml; file $WORK/manifests/$pod.yaml; done`;

// biome-ignore format: a row to a line or two
export const node = [
  ...table("worker", JOIN, "step_join",
    ["a member that has lost its Node", "mark state member; rm $STATE/token; succeeding was_evicted", "failing was_evicted", "the node is no longer in the cluster"],
    ["a failed join", "failing run_kubeadm", "run_kubeadm() { file $PKI/ca.crt ours; }", "kubeadm join failed"],
  ),
  ...table("worker", "joined w1; printing boot_id now", "step_resume",
    ["a machine that has not rebooted", "file $STATE/rebooting 'now 1'", "file $STATE/rebooting 'earlier 1'", "the machine has not rebooted"],
  ),
  ...table("worker", DOWNLOAD, "download tool",
    ["a download that fails", 'FETCH=$(declare -f curl); failing curl', 'eval "$FETCH"', "could not download sums. Check"],
    ["a download with another checksum", "SERVED=other", "SERVED=program", "is published for it. It was not installed"],
  ),
  ...table("worker", "declare -A PLUGIN_FOR=() PLUGIN_ENVIRONMENT=([r.example]=:) PULL_AUTH=(); crictl() { [[ $1 == pull ]]; }", "pull r.example/pause",
    ["an image that cannot be pulled", "failing crictl", "succeeding crictl", "could not pull r.example/pause from r.example. Check that the image is there"],
    ["a registry's rate limit", "crictl() { echo '429 Too Many Requests' >&2; false; }", "succeeding crictl", "It limits how often one address may pull"],
    ["a registry's unknown CA", "crictl() { echo 'tls: x509: unknown authority' >&2; false; }", "succeeding crictl", "Its certificate is not trusted"],
    ["a registry out of reach", "crictl() { echo 'dial tcp: i/o timeout' >&2; false; }", "succeeding crictl", "The machine does not reach it"],
    ["a plugin that gets no token", "PLUGIN_FOR[r.example]=plugin; failing with_http_proxy", "with_http_proxy() { cat; }", "the credential plugin got no token for r.example"],
  ),
  ...table("worker", SERVICE("containerd"), "update_containerd",
    ["a containerd that does not start", "restart_and_wait() { is_old; }", "succeeding restart_and_wait", "containerd does not start with its new settings. The change was rolled back on this node."],
    ["a containerd that starts no sandbox", "failing containerd_starts_sandbox", "succeeding containerd_starts_sandbox", "containerd cannot start a pod with its new settings. The change was rolled back"],
  ),
  ...table("worker", SERVICE("kubelet"), "update_kubelet",
    ["a kubelet that exits again", "failing kubelet_stays_up", "succeeding kubelet_stays_up", "kubelet does not start with its new settings. The change was rolled back on this node."],
  ),
  ...table("worker", "joined w1; PROXY_IMAGE=haproxy API_PORT=7443; succeeding unpack_loopback write_backends systemctl", "start_endpoint",
    ["a proxy that does not listen", "", "succeeding answers", "the loopback proxy does not listen on 127.0.0.1:7443"],
  ),
  ...table("worker", "mkdir $ROOT/run/cloud-init", "await_first_boot",
    ["a first boot that does not end", "cloud-init() { return 124; }", "failing cloud-init", "gave up after 600 s waiting for cloud-init"],
  ),
  ...table("worker", TOOLS, "install_host_tools",
    ["missing tools with no package manager", "unset -f tar", "succeeding dnf", "the machine lacks tar and has neither apt nor dnf"],
  ),
  ...table("worker", KERNEL, "set_up_kernel",
    ["a kernel without overlay", "file $ROOT/proc/filesystems ext4", "succeeding modprobe", "the kernel has no overlay file system"],
    ["a kernel without br_netfilter", "rmdir $ROOT/proc/sys/net/bridge", "modprobe() { mkdir $ROOT/proc/sys/net/bridge; }", "the kernel has no br_netfilter module"],
  ),
  ...table("worker", "file $CONFIG/pre-kubeadm/002", "run_pre_kubeadm_commands",
    ["a user's command that fails", "bash() { return 3; }", "succeeding bash", "preKubeadmCommands[2] failed with status 3"],
  ),
  ...table("control-plane", FOUND, "report_found",
    ["to adopt a cluster that cannot be read", "failing kube", "succeeding kube", "cannot be adopted, because its configuration cannot be read"],
    ["to adopt a cluster with external etcd", "rm $MANIFESTS/etcd.yaml", "file $MANIFESTS/etcd.yaml", "the machine has no etcd.yaml"],
  ),
  ...table("worker", FOUND, "report_found",
    ["to adopt a control-plane node as a worker", "", "rm $MANIFESTS/kube-apiserver.yaml", "this is a control-plane node"],
  ),
  ...table("worker", "echo text | stage files $CONFIG/a 600", "apply_group files",
    ["a file in a folder's place", "mkdir $CONFIG/a", "mv $CONFIG/{a,b}; ln -s b $CONFIG/a", "/a is a folder, so a file cannot be put there"],
  ),
  ...table("wipe", "file data/volume/file; failing umount", "empty_folder data",
    ["a folder with a volume still mounted", "printing mounts_below data/volume", "succeeding mounts_below", "data/volume cannot be unmounted, so data was not emptied"],
  ),
];

// A make-believe kubeadm cluster. The import's real scripts run under bash, with each machine's system paths moved into a
// folder, and with stand-ins for the programs that they call.

import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { scriptText } from "../../../lib/cluster/shell/scripts";
import { toToml } from "../../../lib/text/serialize";
import { merge } from "../../../lib/validation/values";
import { BASH_ENVIRONMENT } from "../scripts/shell";
import { folderWith } from "./importing";

export const PODS = {
  apiServer: "kube-apiserver",
  controllerManager: "kube-controller-manager",
  scheduler: "kube-scheduler",
  etcd: "etcd",
};
export const RUNTIME = "io.containerd.cri.v1.runtime";
export const withCgroups = (SystemdCgroup) => ({
  plugins: { [RUNTIME]: { containerd: { runtimes: { runc: { options: { SystemdCgroup } } } } } },
});
export const CONTAINERD = merge({ version: 3, root: "/var/lib/containerd" }, withCgroups(false));

const KUBE_PROXY = {
  apiVersion: "kubeproxy.config.k8s.io/v1alpha1",
  kind: "KubeProxyConfiguration",
  mode: "",
  conntrack: { maxPerCore: null },
};
const KUBELET = { kind: "KubeletConfiguration", clusterDNS: ["10.96.0.10"], cgroupDriver: "systemd" };
const CONFIGURATION = {
  apiVersion: "kubeadm.k8s.io/v1beta4",
  kind: "ClusterConfiguration",
  clusterName: "kubernetes",
  certificatesDir: "/etc/kubernetes/pki",
  encryptionAlgorithm: "RSA-2048",
  etcd: { local: { dataDir: "/var/lib/etcd" } },
  imageRepository: "registry.k8s.io",
  kubernetesVersion: "v1.36.8",
  networking: { dnsDomain: "cluster.local", serviceSubnet: "10.96.0.0/12" },
};

/** As kubeadm renders one: a flag that is given takes the place of its own. */
export function manifest(
  name,
  address,
  { extraArgs = [], extraVolumes = [], resources = { requests: { cpu: "100m" } } } = {},
) {
  const own = [
    { name: "advertise-address", value: address },
    { name: "leader-elect", value: "true" },
  ];
  const flags = [...own.filter((flag) => !extraArgs.some((given) => given.name === flag.name)), ...extraArgs];
  const mounts = [{ name: "certs", hostPath: "/certs", mountPath: "/certs", readOnly: true }, ...extraVolumes];
  const command = [name, ...flags.map(({ name, value }) => `--${name}=${value}`)];
  const volumeMounts = mounts.map(({ name, mountPath, readOnly }) => ({ name, mountPath, readOnly }));
  const volumes = mounts.map(({ name, hostPath }) => ({ name, hostPath: { path: hostPath } }));
  return stringify({ spec: { containers: [{ name, command, volumeMounts, resources }], volumes } });
}

function nodeObject(name, { address, ipv6, version = "1.36.8", runtime = "containerd://2.3.4", labels, taints }) {
  const role = "node-role.kubernetes.io/control-plane";
  const isMember = name.startsWith("cp");
  return {
    metadata: { name, labels: { "kubernetes.io/hostname": name, ...(isMember && { [role]: "" }), ...labels } },
    spec: { taints: taints ?? (isMember ? [{ key: role, effect: "NoSchedule" }] : undefined) },
    status: {
      addresses: [address, ipv6].filter(Boolean).map((address) => ({ type: "InternalIP", address })),
      nodeInfo: { kubeletVersion: `v${version}`, containerRuntimeVersion: runtime },
    },
  };
}

/** What an adoption would find on each node, by its name. Names that start with "cp" are of the control plane. */
export function describeCluster({ nodes, configuration, kubeProxy, pods = {} }) {
  const found = Object.entries(nodes).map(([name, node]) => {
    const manifests = Object.entries(PODS).map(([key, pod]) => [
      pod,
      manifest(pod, node.address, (node.pods ?? pods)[key]),
    ]);
    const ofCluster = {
      ...Object.fromEntries(manifests),
      configuration: stringify(
        merge(CONFIGURATION, merge({ networking: { podSubnet: "10.244.0.0/16" } }, configuration)),
      ),
      kubeProxy: kubeProxy === null ? "" : stringify(merge(KUBE_PROXY, kubeProxy)),
      dns: "deployment.apps/coredns\n",
      defaults: [CONFIGURATION, KUBE_PROXY, KUBELET].map((one) => stringify(one)).join("---\n"),
    };
    const own = {
      node: JSON.stringify(nodeObject(name, node)),
      kubeletFlags: ["kubelet", "--config=config.yaml", "--v=2", ...(node.flags ?? [])].join("\n"),
      kubeadmFlags: 'KUBELET_KUBEADM_ARGS="--v=2"',
      kubeletConfig: stringify({ ...KUBELET, ...node.kubelet }),
      containerd: toToml(merge(merge(CONTAINERD, withCgroups(true)), node.containerd)),
      containerdDefaults: toToml(CONTAINERD),
    };
    return [name, { ...own, ...(name.startsWith("cp") && ofCluster) }];
  });
  return Object.fromEntries(found);
}

/** Each answers only the questions that change nothing. */
const PROGRAMS = {
  ip: 'echo "2: eth0    inet $ADDRESS/24 scope global eth0"',
  systemctl: '[[ $1 == show ]] && echo "$2"',
  containerd: 'if [[ $2 == */defaults.toml ]]; then cat "$ROOT/said/containerdDefaults"; else cat "$2"; fi',
  kubectl: `case $* in
    *" get nodes "*) cat "$ROOT/said/nodes" ;;
    *" get configmap kubeadm-config "*) cat "$ROOT/said/configuration" ;;
    *" get configmap kube-proxy "*) cat "$ROOT/said/kubeProxy" ;;
    *" get deployment coredns "*) cat "$ROOT/said/dns" ;;
    *" get daemonsets "*) echo daemonset.apps/calico-node ;;
    *) exit 1 ;;
  esac`,
  kubeadm: `if [[ $2 == print ]]; then exec cat "$ROOT/said/defaults"; fi
    [[ $5 == --dry-run ]] && grep -q "$ADDRESS" "$7" && ! grep -q extraArgs "$7" || exit 1
    if [[ $3 == etcd ]]; then pod=etcd; else pod=kube-$4; fi
    cp "$ROOT/plain/$pod" "$KUBEADM_INIT_DRYRUN_DIR/$pod.yaml"`,
};

function filesOf(found, address, nodes) {
  const ofMember = Object.values(PODS).flatMap((pod) => [
    [`etc/kubernetes/manifests/${pod}.yaml`, found[pod]],
    [`plain/${pod}`, manifest(pod, address)],
  ]);
  return [
    ...(found.configuration ? [...ofMember, ["etc/kubernetes/admin.conf", ""]] : []),
    ...Object.entries({ ...found, nodes }).map(([name, text]) => [`said/${name}`, text]),
    ...Object.entries(PROGRAMS).map(([name, text]) => [`usr/local/sbin/${name}`, `#!/bin/bash\n${text}\n`]),
    ["proc/kubelet/cmdline", found.kubeletFlags.replaceAll("\n", "\0")],
    ["proc/containerd/exe", '#!/bin/bash\nexec containerd "$@"\n'],
    ["proc/containerd/environ", "LANG=C\0"],
    ["var/lib/kubelet/kubeadm-flags.env", found.kubeadmFlags],
    ["var/lib/kubelet/config.yaml", found.kubeletConfig],
    ["etc/containerd/config.toml", found.containerd],
    ["run/.keep", ""],
  ];
}

/** Returns the folder of the machines, and a stand-in for `runOverSsh`. A node's `host` is where SSH reaches it. */
export function startCluster(spec) {
  const folder = join(folderWith(), "machines");
  const all = describeCluster(spec);
  const nodes = JSON.stringify({ items: Object.values(all).map(({ node }) => JSON.parse(node)) });
  for (const [name, { address, files = {} }] of Object.entries(spec.nodes)) {
    for (const [path, text] of [...filesOf(all[name], address, nodes), ...Object.entries(files)]) {
      mkdirSync(dirname(join(folder, name, path)), { recursive: true });
      writeFileSync(join(folder, name, path), text, { mode: 0o755 });
    }
  }
  const run = async ({ host }, { command, stdin }) => {
    const [name, node] = Object.entries(spec.nodes).find(([, node]) => (node.host ?? node.address) === host) ?? [];
    if (!name) return { kind: "unreachable", reason: "no route to host" };
    const ROOT = join(folder, name);
    const input = stdin
      .replace(scriptText("cluster/shell/sudo"), "")
      .replace(/(?<![\w}/.*-])\/(etc|var|run|proc|usr\/local)\//g, `${ROOT}$&`);
    const env = { ...BASH_ENVIRONMENT, ROOT, ADDRESS: node.address };
    const { status, stdout, stderr } = spawnSync("bash", ["-c", command], { input, env, encoding: "utf8" });
    return status === 0 ? { kind: "done", stdout } : { kind: "failed", reason: stderr };
  };
  return { folder, run };
}

// What a change to each argument costs. The preview's plan and the table in docs/changes.md are both made from this.

export const POD_EFFECTS = ["etcd", "apiServer", "controllerManager", "scheduler"] as const;

/** Something that a run does to a member, or from `kubeProxy` on, to the whole cluster. */
export type Effect =
  | "upgrade"
  | "drain"
  | "maintenance"
  | "commands"
  | "containerd"
  | "kubelet"
  | "loopback"
  | (typeof POD_EFFECTS)[number]
  | "certificate"
  | "endpoint"
  | "ipv6"
  | "virtualIP"
  | "nodeObject"
  | "drift"
  | "kubeProxy"
  | "dns"
  | "podNetwork"
  | "flannel"
  | "networkPolicy"
  | "metricsServer"
  | "localStorage"
  | "daemonsEndpoint"
  | "podsIPv6"
  | "secrets"
  | "signers"
  | "distrust";

export interface Cost {
  /** Each covers all that lies below it, unless another row names that more exactly. */
  arguments: string[];
  /** All that a change can do. effects.ts works out which of them a given change does. */
  effects?: Effect[];
  /** What only the machine can tell. */
  may?: Effect[];
  /** For the manual. */
  text: string;
}

const ADD_ONS: Effect[] = ["kubeProxy", "dns"];
const OPTIONAL: Effect[] = ["networkPolicy", "metricsServer", "localStorage"];

// biome-ignore format: a row to a line or two
export const COSTS: Cost[] = [
  { arguments: ["labels", "annotations", "taints"], effects: ["nodeObject"], text: "Updates the Node, and restarts nothing." },
  { arguments: ["host", "id", "ssh", "controlPlaneSsh", "rememberHostKeys", "knownHosts"], text: "Nothing, for the same machine. Another one is a [replacement](nodes.md#replace)." },
  { arguments: ["drain", "wipe", "deletionProtection", "offline", "maxUnavailable", "minReadySeconds", "timeoutFactor"], text: "Nothing." },
  { arguments: ["ignorePreflightErrors", "downloadMirror", "kubeconfigProxyUrl", "etcdBackup", "adopt"], text: "Nothing." },
  { arguments: ["componentVersions.cniPlugins", "componentVersions.crictl", "componentVersions.etcdctl"], text: "Nothing." },
  { arguments: ["certSANs", "externalEndpoint"], effects: ["certificate"], text: "Each API server picks up a new certificate, without a restart." },
  { arguments: ["virtualIP"], effects: ["virtualIP", "certificate"], text: "Starts, restarts or stops keepalived. Each API server picks up a new certificate, without a restart." },
  { arguments: ["networkPolicy"], effects: ["networkPolicy"], text: "Applies or removes kube-router. Every [policy](bare-metal.md#network-policies) takes or loses effect." },
  { arguments: ["metricsServer"], effects: ["metricsServer"], text: "Applies or removes metrics-server." },
  { arguments: ["localStorage"], effects: ["localStorage"], text: "Applies or removes the StorageClass and its provisioner. Volumes stay." },
  { arguments: ["flannel"], effects: ["flannel"], text: "Restarts flannel on all nodes at once, which interrupts traffic between them for some seconds." },
  { arguments: ["preKubeadmCommands"], effects: ["commands"], text: "All of them run again on each node, undrained." },
  { arguments: ["files"], effects: [...POD_EFFECTS], text: "Restarts the control-plane pods that mount a changed file." },
  { arguments: ["apiServer", "controllerManager", "scheduler"], effects: ["apiServer", "controllerManager", "scheduler"], text: "Restarts that pod." },
  { arguments: ["etcd"], effects: ["etcd", "apiServer"], text: "Restarts etcd and the API server." },
  { arguments: ["clusterConfiguration"], effects: [...POD_EFFECTS], may: [...POD_EFFECTS], text: "Restarts the pods whose manifests change." },
  { arguments: ["dns", "clusterConfiguration.dns"], effects: ["dns"], text: "Applies CoreDNS again." },
  { arguments: ["kubeProxyMode", "kubeProxyConfig"], effects: ["kubeProxy"], text: 'Restarts kube-proxy. `"none"` deletes it.' },
  { arguments: ["kubelet", "signKubeletCertificates", "externalCloudProvider"], effects: ["kubelet"], text: "Restarts the kubelet." },
  { arguments: ["containerdConfig", "trustedCAs"], effects: ["containerd"], text: "Restarts containerd. A new `root` or `state` is [refused](owned-settings.md)." },
  { arguments: ["httpProxy"], effects: ["containerd", "kubelet"], text: "Restarts containerd, and with an `ecr` registry the kubelet too." },
  { arguments: ["registries"], effects: ["containerd", "kubelet"], text: "Restarts containerd for a `basic` login, and the kubelet for `ecr`." },
  { arguments: ["imageRepository"], effects: ["containerd", "loopback", ...POD_EFFECTS, ...ADD_ONS, "podNetwork", ...OPTIONAL],
    text: "Restarts containerd, the loopback proxy, all control-plane pods and the add-ons." },
  { arguments: ["reconcile"], may: ["drift"], text: "Whatever it takes to [undo drift](#reconcile)." },
  { arguments: ["version"], effects: ["upgrade", "drain", "kubelet", ...POD_EFFECTS, ...ADD_ONS], text: "A drain: see [Upgrade](#upgrade)." },
  { arguments: ["cluster.version"], may: ["containerd"], text: "On a pool with a `version` of its own, restarts containerd if the cluster's pause image changes." },
  { arguments: ["defaults"], effects: ["drain", "containerd", "loopback", "podNetwork", ...OPTIONAL],
    text: "Replaces [what differs between the sets](defaults.md), with a drain for containerd or runc." },
  { arguments: ["componentVersions.containerd", "componentVersions.runc"], effects: ["drain", "containerd"], text: "A drain, and restarts containerd." },
  { arguments: ["kubelet.config.cpuManagerPolicy", "kubelet.config.memoryManagerPolicy", "kubelet.config.reservedSystemCPUs"],
    effects: ["drain", "kubelet"], text: "A drain, and restarts the kubelet." },
  { arguments: ["maintenance"], effects: ["drain", "maintenance"], text: "A drain, for a new `revision`. Otherwise nothing." },
  { arguments: ["nodeIP", "nodeSubnet"], effects: ["containerd"], text: "Refused if a member's address would change. With `httpProxy`, a new `nodeSubnet` restarts containerd." },
  { arguments: ["providerID"], effects: ["kubelet"], text: "Refused if the Node has another. Otherwise restarts the kubelet." },
  { arguments: ["hardening"], effects: ["apiServer", "controllerManager", "scheduler", "kubelet"], text: "Restarts the control-plane pods but etcd, and every kubelet. New pods must meet [its rules](hardening.md)." },
  { arguments: ["encryptSecrets"], effects: ["apiServer", "secrets"], text: "Turned on, it restarts the API server three times and writes every Secret again. Turning it off is refused." },
  { arguments: ["rotate.encryptionKey"], effects: ["apiServer", "secrets"], text: "Restarts the API server twice, and writes every Secret again." },
  { arguments: ["rotate.serviceAccountKey"], effects: ["apiServer", "controllerManager", "kubelet", "signers"], text: "Restarts the API server twice, the controller manager, and every kubelet." },
  { arguments: ["rotate.certificateAuthority"], effects: [...POD_EFFECTS, "kubelet", "signers"], text: "Restarts etcd once, the other control-plane pods twice, every kubelet, and metrics-server." },
  { arguments: ["rotate.distrustOld"], effects: ["distrust"], may: [...POD_EFFECTS, "kubelet"], text: "Restarts the API server. For a CA, also the other control-plane pods, every kubelet and the add-ons." },
  { arguments: ["certificateAuthority"], text: "Refused, unless `rotate.certificateAuthority` [moves the cluster to it](keys.md#your-own-ca). Leaving it out does nothing." },
  { arguments: ["owner"], text: "Refused: it is for [moving a component](nodes.md#move-a-component)." },
  { arguments: ["controlPlaneEndpoint"], effects: ["endpoint", "certificate", "kubelet", "containerd", "daemonsEndpoint"],
    text: "[Moves the cluster](endpoint.md). Restarts the workers' kubelets, kube-proxy and our daemons, and with `httpProxy` containerd." },
  { arguments: ["podSubnet", "serviceSubnet"], effects: ["ipv6", "drain", "kubelet", "containerd", "apiServer", "controllerManager", "kubeProxy", "podsIPv6"],
    text: "[Adding IPv6](dual-stack.md#adding-ipv6-to-a-running-cluster) drains each node and restarts its kubelet, the API server and the controller manager. Any other change is refused." },
  { arguments: ["clusterName", "dnsDomain", "podNetwork"], text: "Refused." },
];

const isBelow = (path: string, argument: string): boolean => `${path}.`.startsWith(`${argument}.`);

/** The rows for a changed path: the most exact one that covers it, and for a whole map, those for its parts. */
export function costsOf(path: string): Cost[] {
  const named = COSTS.flatMap((cost) => cost.arguments.map((argument) => ({ argument, cost })));
  const covering = named.filter(({ argument }) => isBelow(path, argument));
  const exact = covering.sort((a, b) => b.argument.length - a.argument.length).slice(0, 1);
  const parts = named.filter(({ argument }) => isBelow(argument, path));
  return [...new Set([...exact, ...parts].map(({ cost }) => cost))];
}

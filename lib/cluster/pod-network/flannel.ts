import { account, apiVariables, fieldVariable, metadataOf, networkDaemon, workload } from "../add-ons/objects";
import { type ImageSource, pinnedImage } from "../node/images";
import { DEFAULTS } from "../plan/defaults";
import { isDualStack, valuesOf } from "../plan/families";
import type { ClusterSettings } from "../plan/plan";
import { scriptText } from "../shell/scripts";
import type { PodNetworkKind } from "./kind";

const NAME = "pulumi-kubeadm-flannel";
const settings = { name: "settings", mountPath: "/etc/kube-flannel" };
const settingsVolume = { name: settings.name, configMap: { name: NAME } };

const CNI_CONFIGURATION = {
  name: "cbr0",
  cniVersion: "0.3.1",
  plugins: [
    { type: "flannel", delegate: { hairpinMode: true, isDefaultGateway: true } },
    { type: "portmap", capabilities: { portMappings: true } },
  ],
};

export function flannelImages(source?: ImageSource): { flannel: string; cniPlugin: string } {
  return {
    flannel: pinnedImage("flannel", source),
    cniPlugin: pinnedImage("flannelCniPlugin", source),
  };
}

const RULES = [
  { apiGroups: [""], resources: ["pods"], verbs: ["get"] },
  { apiGroups: [""], resources: ["nodes"], verbs: ["get", "list", "watch"] },
  { apiGroups: [""], resources: ["nodes/status"], verbs: ["patch"] },
];

/** The node's own address picks the interface, which on a machine with several need not have the default route. */
const COMMAND = ["/opt/bin/flanneld", "--kube-subnet-mgr", "--ip-masq", "--iface=$(NODE_IP)"];
/** flannel would take that interface's first IPv6 address, which may be a temporary one. */
const DUAL_STACK_COMMAND = `exec ${COMMAND.join(" ")} --public-ipv6="\${NODE_IPS#*,}"`;

function pod(cluster: ClusterSettings): object {
  const images = flannelImages(cluster);
  const hostPaths = {
    run: "/run/flannel",
    plugins: "/opt/cni/bin",
    networks: "/etc/cni/net.d",
    lock: "/run/xtables.lock",
  };
  const mount = (name: keyof typeof hostPaths): object => ({ name, mountPath: hostPaths[name] });
  const daemon = {
    name: "flannel",
    image: images.flannel,
    command: isDualStack(cluster) ? ["sh", "-c", DUAL_STACK_COMMAND] : COMMAND,
    env: [
      fieldVariable("POD_NAME", "metadata.name"),
      fieldVariable("POD_NAMESPACE", "metadata.namespace"),
      fieldVariable("NODE_IP", "status.hostIP"),
      ...(isDualStack(cluster) ? [fieldVariable("NODE_IPS", "status.hostIPs")] : []),
      ...apiVariables(cluster),
    ],
    resources: { requests: { cpu: "50m", memory: "50Mi" } },
    securityContext: { capabilities: { add: ["NET_ADMIN", "NET_RAW"] } },
    volumeMounts: [mount("run"), mount("lock"), settings],
  };
  return {
    ...networkDaemon(NAME),
    initContainers: [
      {
        name: "install-plugin",
        image: images.cniPlugin,
        command: ["cp", "-f", "/flannel", `${hostPaths.plugins}/flannel`],
        volumeMounts: [mount("plugins")],
      },
      {
        name: "install-network",
        image: images.flannel,
        command: [
          "/opt/bin/install-conf",
          `${settings.mountPath}/cni-conf.json`,
          `${hostPaths.networks}/10-flannel.conflist`,
        ],
        volumeMounts: [mount("networks"), settings],
      },
    ],
    containers: [daemon],
    volumes: [
      ...Object.entries(hostPaths).map(([name, path]) => ({
        name,
        hostPath: { path, type: name === "lock" ? "FileOrCreate" : "DirectoryOrCreate" },
      })),
      settingsVolume,
    ],
  };
}

/** flannel's net-conf.json. It always names the port: without one, flannel would keep a device that has another. */
export function flannelSettings({ podSubnet, flannel = {} }: ClusterSettings): string {
  const { backend = DEFAULTS.flannelBackend, mtu } = flannel;
  const port = backend === "host-gw" ? undefined : (flannel.port ?? DEFAULTS.flannelPorts[backend]);
  const Backend = { Type: backend, [backend === "wireguard" ? "ListenPort" : "Port"]: port, MTU: mtu };
  const [Network, IPv6Network] = valuesOf(podSubnet);
  if (IPv6Network === undefined) return JSON.stringify({ Network, Backend });
  // WireGuard has a device, and so a port, for each family.
  const ListenPortV6 = backend === "wireguard" ? (port as number) + 1 : undefined;
  return JSON.stringify({ Network, EnableIPv6: true, IPv6Network, Backend: { ...Backend, ListenPortV6 } });
}

/** The spec of a pod that brings a node's devices, routes and running pods in line with flannel's settings. */
export function flannelFollower(cluster: ClusterSettings): object {
  const container = {
    name: "follow",
    image: flannelImages(cluster).flannel,
    command: ["sh", "-c", scriptText("cluster/pod-network/in-pods/follow-backend")],
    // It enters the pods' network namespaces.
    securityContext: { privileged: true },
    volumeMounts: [settings, { name: "run", mountPath: "/run/flannel" }, { name: "netns", mountPath: "/host/netns" }],
  };
  const hostPath = (name: string, path: string): object => ({ name, hostPath: { path, type: "DirectoryOrCreate" } });
  return {
    containers: [container],
    volumes: [settingsVolume, hostPath("run", "/run/flannel"), hostPath("netns", "/run/netns")],
  };
}

function flannelObjects(cluster: ClusterSettings): object[] {
  const data = { "cni-conf.json": JSON.stringify(CNI_CONFIGURATION), "net-conf.json": flannelSettings(cluster) };
  return [
    ...account(NAME, RULES),
    { apiVersion: "v1", kind: "ConfigMap", metadata: metadataOf(NAME), data },
    workload("DaemonSet", NAME, pod(cluster)),
  ];
}

/** The default pod network. */
export const FLANNEL: PodNetworkKind = {
  name: "flannel",
  images: (source) => Object.values(flannelImages(source)),
  objects: flannelObjects,
  daemonSet: NAME,
  needsEqualMtus: true,
};

import { imageIn } from "../node/images";
import type { ClusterSettings } from "../plan/plan";
import type { PodNetworkKind } from "./kind";

const NAME = "pulumi-kubeadm-flannel";
const metadata = { name: NAME, namespace: "kube-system", labels: { "k8s-app": NAME } };
const RBAC = "rbac.authorization.k8s.io";

const CNI_CONFIGURATION = {
  name: "cbr0",
  cniVersion: "0.3.1",
  plugins: [
    { type: "flannel", delegate: { hairpinMode: true, isDefaultGateway: true } },
    { type: "portmap", capabilities: { portMappings: true } },
  ],
};

export function flannelImages(imageRepository?: string): { flannel: string; cniPlugin: string } {
  return {
    flannel: imageIn(imageRepository, "ghcr.io/flannel-io/flannel:v0.28.11"),
    cniPlugin: imageIn(imageRepository, "ghcr.io/flannel-io/flannel-cni-plugin:v1.10.0-flannel1"),
  };
}

function access(): object[] {
  const rules = [
    { apiGroups: [""], resources: ["pods"], verbs: ["get"] },
    { apiGroups: [""], resources: ["nodes"], verbs: ["get", "list", "watch"] },
    { apiGroups: [""], resources: ["nodes/status"], verbs: ["patch"] },
  ];
  return [
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
    { apiVersion: `${RBAC}/v1`, kind: "ClusterRole", metadata: { name: NAME }, rules },
    {
      apiVersion: `${RBAC}/v1`,
      kind: "ClusterRoleBinding",
      metadata: { name: NAME },
      roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: NAME },
      subjects: [{ kind: "ServiceAccount", name: NAME, namespace: metadata.namespace }],
    },
  ];
}

function pod(cluster: ClusterSettings): object {
  const images = flannelImages(cluster.imageRepository);
  const field = (name: string, fieldPath: string): object => ({ name, valueFrom: { fieldRef: { fieldPath } } });
  const hostPaths = {
    run: "/run/flannel",
    plugins: "/opt/cni/bin",
    networks: "/etc/cni/net.d",
    lock: "/run/xtables.lock",
  };
  const mount = (name: keyof typeof hostPaths): object => ({ name, mountPath: hostPaths[name] });
  const settings = { name: "settings", mountPath: "/etc/kube-flannel" };
  const daemon = {
    name: "flannel",
    image: images.flannel,
    // The node's own address picks the interface, which on a machine with several need not have the default route.
    command: ["/opt/bin/flanneld", "--kube-subnet-mgr", "--ip-masq", "--iface=$(NODE_IP)"],
    env: [
      field("POD_NAME", "metadata.name"),
      field("POD_NAMESPACE", "metadata.namespace"),
      field("NODE_IP", "status.hostIP"),
      // The nodes' endpoint works before kube-proxy does, and without it.
      { name: "KUBERNETES_SERVICE_HOST", value: cluster.apiHost },
      { name: "KUBERNETES_SERVICE_PORT", value: String(cluster.apiPort) },
    ],
    resources: { requests: { cpu: "50m", memory: "50Mi" } },
    securityContext: { capabilities: { add: ["NET_ADMIN", "NET_RAW"] } },
    volumeMounts: [mount("run"), mount("lock"), settings],
  };
  return {
    hostNetwork: true,
    priorityClassName: "system-node-critical",
    serviceAccountName: NAME,
    nodeSelector: { "kubernetes.io/os": "linux" },
    tolerations: [{ operator: "Exists" }],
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
      { name: settings.name, configMap: { name: NAME } },
    ],
  };
}

function flannelObjects(cluster: ClusterSettings): object[] {
  const network = { Network: cluster.podSubnet, Backend: { Type: "vxlan" } };
  const data = { "cni-conf.json": JSON.stringify(CNI_CONFIGURATION), "net-conf.json": JSON.stringify(network) };
  const spec = {
    selector: { matchLabels: metadata.labels },
    template: { metadata: { labels: metadata.labels }, spec: pod(cluster) },
  };
  return [
    ...access(),
    { apiVersion: "v1", kind: "ConfigMap", metadata, data },
    { apiVersion: "apps/v1", kind: "DaemonSet", metadata, spec },
  ];
}

/** The default pod network: flannel over VXLAN. */
export const FLANNEL: PodNetworkKind = {
  name: "flannel",
  images: (imageRepository) => Object.values(flannelImages(imageRepository)),
  objects: flannelObjects,
  daemonSet: NAME,
  needsEqualMtus: true,
};

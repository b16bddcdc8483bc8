import { splitEndpoint } from "../../validation/addresses";
import { DEFAULTS } from "./defaults";
import { nodeSettings } from "./node-settings";
import type { ClusterSpec, ControlPlaneSpec, NodeSpec, WorkerPoolSpec } from "../args/resolved";
import { patientLogin } from "./timeouts";
import { parseVersion } from "../../releases/versions";

export type Role = "control-plane" | "worker";

export const API_SERVER_PORT = 6443;
/** Where each node's own proxy listens. A cluster's endpoint is fixed, so this never changes. */
export const LOOPBACK = { host: "127.0.0.1", port: 7443 } as const;

/** What is known of a cluster from the control plane's arguments alone, before any machine is asked. */
export const CLUSTER_SETTINGS = [
  "name",
  "version",
  "podSubnet",
  "serviceSubnet",
  "dnsDomain",
  "apiHost",
  "apiPort",
  "imageRepository",
  "podNetwork",
  "kubeProxyMode",
  "signKubeletCertificates",
  "externalCloudProvider",
] as const;
export type ClusterSettings = Pick<ClusterSpec, (typeof CLUSTER_SETTINGS)[number]>;

/** A component's arguments but for its machines, with the cluster that they belong to. */
export interface GroupPlan {
  role: Role;
  cluster: ClusterSettings;
  args: Omit<Partial<ControlPlaneSpec & WorkerPoolSpec>, "nodes" | "cluster">;
}

/** All that decides what one machine should look like. */
export interface NodePlan extends GroupPlan {
  name: string;
  node: NodeSpec;
}

export type NodeTaint = NonNullable<NodeSpec["taints"]>[number];

export function clusterSettings(resourceName: string, args: Omit<ControlPlaneSpec, "nodes">): ClusterSettings {
  const endpoint = args.controlPlaneEndpoint === undefined ? LOOPBACK : hostAndPort(args.controlPlaneEndpoint);
  return {
    name: args.clusterName ?? resourceName.replace(/[^-\w.]/g, "-"),
    version: parseVersion(args.version),
    podSubnet: args.podSubnet ?? DEFAULTS.podSubnet,
    serviceSubnet: args.serviceSubnet ?? DEFAULTS.serviceSubnet,
    dnsDomain: args.dnsDomain ?? DEFAULTS.dnsDomain,
    apiHost: endpoint.host,
    apiPort: endpoint.port,
    imageRepository: args.imageRepository,
    podNetwork: args.podNetwork ?? DEFAULTS.podNetwork,
    kubeProxyMode: args.kubeProxyMode ?? DEFAULTS.kubeProxyMode,
    signKubeletCertificates: args.signKubeletCertificates ?? !args.externalCloudProvider,
    externalCloudProvider: args.externalCloudProvider ?? false,
  };
}

export function nodePlan(group: GroupPlan, name: string, node: NodeSpec): NodePlan {
  const settings = nodeSettings(group.args, node);
  const ssh = patientLogin(settings.ssh, group.args.timeoutFactor);
  return { ...group, name, node: { ...settings, ...(ssh && { ssh }) } };
}

export function hostAndPort(endpoint: string): { host: string; port: number } {
  const { host, port } = splitEndpoint(endpoint);
  return { host, port: port === undefined ? API_SERVER_PORT : Number(port) };
}

export function joinHostPort(host: string, port: number): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}

export function apiEndpoint(cluster: ClusterSettings): string {
  return joinHostPort(cluster.apiHost, cluster.apiPort);
}

export function usesLoopback(cluster: ClusterSettings): boolean {
  return cluster.apiHost === LOOPBACK.host && cluster.apiPort === LOOPBACK.port;
}

export function kubeletVersion({ args, cluster }: GroupPlan): string {
  return parseVersion(args.version ?? cluster.version);
}

export const CONTROL_PLANE_TAINT: NodeTaint = { key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" };

export function taintsOf({ role, node }: NodePlan): NodeTaint[] {
  return node.taints ?? (role === "control-plane" ? [CONTROL_PLANE_TAINT] : []);
}

export function drainSettings({ args }: GroupPlan): { timeoutSeconds: number; force: boolean } {
  return {
    timeoutSeconds: args.drain?.timeoutSeconds ?? DEFAULTS.drainTimeoutSeconds,
    force: args.drain?.force ?? false,
  };
}

/** kubeadm refuses "all" beside other names. */
export function waivedChecks({ args }: GroupPlan): string[] {
  const names = args.ignorePreflightErrors ?? [];
  return names.some((name) => /^all$/i.test(name)) ? ["all"] : names;
}

export function backupSettings({ args }: GroupPlan): { schedule: string; keep: number } | undefined {
  if (args.etcdBackup === undefined) return undefined;
  return {
    schedule: args.etcdBackup.schedule?.trim() ?? DEFAULTS.backupSchedule,
    keep: args.etcdBackup.keep ?? DEFAULTS.keptBackups,
  };
}

import { parseVersion } from "../../releases/versions";
import { withKnownHosts } from "../../ssh/known-hosts";
import type { NamedTarget } from "../../ssh/target";
import { joinHostPort } from "../../text/host-port";
import { splitEndpoint } from "../../validation/addresses";
import type { ClusterSpec, ControlPlaneSpec, NodeSpec, WorkerPoolSpec } from "../args/resolved";
import type { ImageSource } from "../node/images";
import { DEFAULTS } from "./defaults";
import { withoutBlanks } from "./families";
import { nodeSettings } from "./node-settings";
import { patientLogin } from "./timeouts";

export type Role = "control-plane" | "worker";

export const API_SERVER_PORT = 6443;
/** Where each node's own proxy listens. Running clusters have it as their endpoint, so it never changes. */
export const LOOPBACK = { host: "127.0.0.1", port: 7443 } as const;

/** What is known of a cluster from the control plane's arguments alone, before any machine is asked. */
export const CLUSTER_SETTINGS = [
  "name",
  "version",
  "defaults",
  "podSubnet",
  "serviceSubnet",
  "dnsDomain",
  "apiHost",
  "apiPort",
  "imageRepository",
  "podNetwork",
  "flannel",
  "kubeProxyMode",
  "signKubeletCertificates",
  "externalCloudProvider",
  "hardening",
] as const;
export type ClusterSettings = Pick<ClusterSpec, (typeof CLUSTER_SETTINGS)[number]>;

/** A component's arguments but for its machines, with the cluster that they belong to. `args.defaults` is the set that it has. */
export interface ComponentPlan {
  role: Role;
  cluster: ClusterSettings;
  args: Omit<Partial<ControlPlaneSpec & WorkerPoolSpec>, "nodes" | "cluster">;
}

/** All that decides what one machine should look like. */
export interface NodePlan extends ComponentPlan {
  name: string;
  node: NodeSpec;
}

export type NodeTaint = NonNullable<NodeSpec["taints"]>[number];

/** The arguments of a ControlPlane that decide its ClusterSettings. */
export const CLUSTER_ARGUMENTS = [
  "version",
  "defaults",
  "clusterName",
  "controlPlaneEndpoint",
  "podSubnet",
  "serviceSubnet",
  "dnsDomain",
  "imageRepository",
  "podNetwork",
  "flannel",
  "kubeProxyMode",
  "signKubeletCertificates",
  "externalCloudProvider",
  "hardening",
] as const;
export type ClusterArguments = Pick<ControlPlaneSpec, (typeof CLUSTER_ARGUMENTS)[number]>;

export function clusterSettings(resourceName: string, args: ClusterArguments): ClusterSettings {
  const endpoint = args.controlPlaneEndpoint === undefined ? LOOPBACK : hostAndPort(args.controlPlaneEndpoint);
  return {
    name: args.clusterName ?? resourceName.replace(/[^-\w.]/g, "-"),
    version: parseVersion(args.version),
    ...(args.defaults && { defaults: args.defaults }),
    podSubnet: withoutBlanks(args.podSubnet ?? DEFAULTS.podSubnet),
    serviceSubnet: withoutBlanks(args.serviceSubnet ?? DEFAULTS.serviceSubnet),
    dnsDomain: args.dnsDomain ?? DEFAULTS.dnsDomain,
    apiHost: endpoint.host,
    apiPort: endpoint.port,
    imageRepository: args.imageRepository,
    podNetwork: args.podNetwork ?? DEFAULTS.podNetwork,
    ...(args.flannel && { flannel: args.flannel }),
    kubeProxyMode: args.kubeProxyMode ?? DEFAULTS.kubeProxyMode,
    signKubeletCertificates: args.signKubeletCertificates ?? !args.externalCloudProvider,
    externalCloudProvider: args.externalCloudProvider ?? DEFAULTS.externalCloudProvider,
    ...(args.hardening && { hardening: args.hardening }),
  };
}

export function nodePlan(component: ComponentPlan, name: string, node: NodeSpec): NodePlan {
  const settings = nodeSettings(component.args, node);
  const { knownHosts, timeoutFactor } = component.args;
  const ssh = patientLogin(withKnownHosts(node.host, settings.ssh, knownHosts), timeoutFactor);
  return { ...component, name, node: { ...settings, ...(ssh && { ssh }) } };
}

export function hostAndPort(endpoint: string): { host: string; port: number } {
  const { host, port } = splitEndpoint(endpoint);
  return { host, port: port === undefined ? API_SERVER_PORT : Number(port) };
}

export function apiEndpoint(cluster: ClusterSettings): string {
  return joinHostPort(cluster.apiHost, cluster.apiPort);
}

export function kubeletVersion({ args, cluster }: ComponentPlan): string {
  return parseVersion(args.version ?? cluster.version);
}

/** For an image that runs on the component's nodes alone. The cluster's own images follow the control plane's set of pins. */
export function ownImageSource({ args, cluster }: ComponentPlan): ImageSource {
  return { imageRepository: cluster.imageRepository, defaults: args.defaults };
}

export const CONTROL_PLANE_TAINT: NodeTaint = { key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" };

export function taintsOf({ role, node }: NodePlan): NodeTaint[] {
  return node.taints ?? (role === "control-plane" ? [CONTROL_PLANE_TAINT] : []);
}

export interface DrainSettings {
  timeoutSeconds: number;
  force: boolean;
  abandonVolumesOn?: string[];
}

export function drainSettings({ args }: ComponentPlan): DrainSettings {
  return {
    abandonVolumesOn: args.drain?.abandonVolumesOn,
    timeoutSeconds: args.drain?.timeoutSeconds ?? DEFAULTS.drainTimeoutSeconds,
    force: args.drain?.force ?? DEFAULTS.drainForce,
  };
}

/** kubeadm refuses "all" beside other names. */
export function waivedChecks({ args }: ComponentPlan): string[] {
  const names = args.ignorePreflightErrors ?? [];
  return names.some((name) => /^all$/i.test(name)) ? ["all"] : names;
}

export function nodeTarget({ name, node, args }: NodePlan): NamedTarget {
  return { name, host: node.host, ssh: node.ssh, timeoutFactor: args.timeoutFactor };
}

export function encryptsSecrets({ args }: Pick<ComponentPlan, "args">): boolean {
  return args.encryptSecrets ?? DEFAULTS.encryptSecrets;
}

export function minReadySeconds({ args }: ComponentPlan): number {
  return args.minReadySeconds ?? DEFAULTS.minReadySeconds;
}

export function wipesMachines({ wipe }: { wipe?: boolean }): boolean {
  return wipe ?? DEFAULTS.wipe;
}

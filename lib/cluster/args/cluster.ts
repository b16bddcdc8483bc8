import type { Input, Output, Unwrap } from "@pulumi/pulumi";
import type { Flannel } from "./add-ons";
import type { Hardening, KubeProxyMode, PodNetwork } from "./control-plane";

/** A control-plane machine that has joined. */
export interface ClusterMember {
  /** Where SSH dials it. */
  host: string;
  /** Its SSH port. */
  port: number;
  /**
   * Its SSH host key, given or remembered.
   * @default the key is not checked
   */
  hostKey?: string;
  /**
   * The SSH host key of its bastion, by that one's `host:port`.
   * @default none
   */
  bastionKeys?: Record<string, string>;
  /** Its address inside the cluster. */
  nodeIP: string;
}

/** What a pool needs to know of a cluster. It holds no credentials, so a stack may export it. */
export interface Cluster {
  /** The version of this format. A pool refuses one that is newer than it knows. */
  schemaVersion: Input<number>;
  /** The cluster's identity: the `clusterIdentifier` for Kubernetes providers in other stacks. */
  id: Input<string>;
  /** The cluster's name. */
  name: Input<string>;
  /** The control plane's Kubernetes version. */
  version: Input<string>;
  /**
   * The control plane's set of defaults.
   * @default "2026-12-25"
   */
  defaults?: Input<string>;
  /** The cluster's certificate authority, as PEM. After a rotation, the old ones follow it until they are distrusted. */
  caCertificate: Input<string>;
  /**
   * Changes when the CA or the service accounts' key is replaced, and then has a pool's kubelets follow.
   * @default empty, as it is until the first rotation
   */
  keys?: Input<string>;
  /** The range of pods, or with a comma one for each family. */
  podSubnet: Input<string>;
  /** The range of Services, or with a comma one for each family. */
  serviceSubnet: Input<string>;
  /** The cluster's DNS domain. */
  dnsDomain: Input<string>;
  /** The API's host as nodes see it: Cilium's `k8sServiceHost`. */
  apiHost: Input<string>;
  /** The API's port as nodes see it: Cilium's `k8sServicePort`. */
  apiPort: Input<number>;
  /** Resolves when the control plane has finished its run. A pool disturbs no node before that. */
  settled: Input<string>;
  /** The control-plane machines that have joined and are not offline, by Node name. */
  members: Input<Record<string, ClusterMember>>;
  /**
   * Where the package's images come from.
   * @default upstream's registries
   */
  imageRepository?: Input<string>;
  /** The control plane's `podNetwork`. */
  podNetwork: Input<PodNetwork>;
  /**
   * The control plane's `flannel`.
   * @default VXLAN on UDP port 8472
   */
  flannel?: Input<Flannel>;
  /** The control plane's `kubeProxyMode`. */
  kubeProxyMode: Input<KubeProxyMode>;
  /** Whether kubelets ask the cluster for their serving certificates. */
  signKubeletCertificates: Input<boolean>;
  /** The control plane's `externalCloudProvider`. */
  externalCloudProvider: Input<boolean>;
  /**
   * The control plane's `hardening`.
   * @default none
   */
  hardening?: Input<Hardening>;
}

/** A `Cluster` as a `ControlPlane` gives it: each field resolves by itself, as early as it can. */
export type ClusterOutputs = { [Field in keyof Cluster]-?: Output<Unwrap<NonNullable<Cluster[Field]>>> };

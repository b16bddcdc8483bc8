import type { Input } from "@pulumi/pulumi";
import type { Dns, Flannel, VirtualIP } from "./add-ons";
import type { EtcdBackup } from "./backups";
import type { CertificateAuthority, Rotate } from "./keys";
import type { Arg, NodeGroupArgs } from "./node";

/** The pod network to install. With "none", you install your own. */
export type PodNetwork = "flannel" | "none";

/** How kube-proxy forwards Services. With "none", it is not installed. */
export type KubeProxyMode = "iptables" | "nftables" | "none";

/** A profile of stricter settings. "cis" is that of the CIS Kubernetes Benchmark. */
export type Hardening = "cis";

/** What must be at a mount's path on the machine. The kubelet makes a missing one of the "OrCreate" kinds. */
export type HostPathType =
  "DirectoryOrCreate" | "Directory" | "FileOrCreate" | "File" | "Socket" | "CharDevice" | "BlockDevice";

/** A path on the machine, mounted into a control-plane pod. */
export interface HostMount {
  /** The volume's name, a DNS label. */
  name: Input<string>;
  /** The absolute path on the machine. */
  hostPath: Input<string>;
  /** The absolute path in the container. */
  mountPath: Input<string>;
  /**
   * Whether the container may only read it.
   * @default true
   */
  readOnly?: Input<boolean>;
  /**
   * What must be at `hostPath` before the pod starts.
   * @default nothing is checked
   */
  pathType?: Input<HostPathType>;
}

/** Settings of one of the control plane's pods. */
export interface StaticPod {
  /**
   * More flags.
   * @default []
   */
  extraArgs?: Input<Arg[]>;
  /**
   * More mounts.
   * @default []
   */
  extraVolumes?: Input<HostMount[]>;
  /**
   * A strategic merge patch for the pod. It survives upgrades.
   * @default none
   */
  patch?: Input<Record<string, unknown>>;
}

/** The arguments of a ControlPlane. */
export interface ControlPlaneArgs extends NodeGroupArgs {
  /** The exact Kubernetes version, such as "1.37.3" or "v1.37.3". */
  version: Input<string>;
  /**
   * The cluster's name. It cannot change later.
   * @default the resource's name
   */
  clusterName?: Input<string>;
  /**
   * The `host[:port]` at which nodes reach the API, such as a load balancer. It must exist before the cluster does.
   * Setting, changing or removing it later moves the running cluster.
   * @default a proxy on each node's loopback address
   */
  controlPlaneEndpoint?: Input<string>;
  /**
   * The `host[:port]` at which clients reach the API. It is added to `certSANs`.
   * @default `virtualIP`, else `controlPlaneEndpoint`, else a member's `host`
   */
  externalEndpoint?: Input<string>;
  /**
   * One address for the API, held by a member whose API server is ready. It enters the certificates and `kubeconfig`.
   * Nodes do not use it, so it can be added, changed or removed at any time.
   * @default none
   */
  virtualIP?: Input<VirtualIP>;
  /**
   * A `socks5://`, `http://` or `https://` proxy for `kubeconfig` and `provider`, which cannot use `ssh.proxy`.
   * @default none
   */
  kubeconfigProxyUrl?: Input<string>;
  /**
   * More DNS names and IP addresses for the API server's certificate.
   * @default []
   */
  certSANs?: Input<Input<string>[]>;
  /**
   * The IPv4 range of pods, of which each node takes a /24. For dual-stack, a comma and an IPv6 range follow, of which each
   * takes a /64: "10.244.0.0/16,fd00:10:244::/56". That range can be added later, and neither can change.
   * @default "10.244.0.0/16"
   */
  podSubnet?: Input<string>;
  /**
   * The IPv4 range of Services, from /12 to /28. For dual-stack, a comma and an IPv6 range from /108 to /124 follow:
   * "10.96.0.0/12,fd00:10:96::/112". That range can be added later, and neither can change.
   * @default "10.96.0.0/12"
   */
  serviceSubnet?: Input<string>;
  /**
   * The cluster's DNS domain. It cannot change later.
   * @default "cluster.local"
   */
  dnsDomain?: Input<string>;
  /**
   * The pod network.
   * @default "flannel"
   */
  podNetwork?: Input<PodNetwork>;
  /**
   * Settings of flannel.
   * @default VXLAN on UDP port 8472
   */
  flannel?: Input<Flannel>;
  /**
   * Whether NetworkPolicies are enforced, by kube-router beside flannel. Turning it on wakes every policy in the cluster.
   * @default false
   */
  networkPolicy?: Input<boolean>;
  /**
   * Whether metrics-server runs, for `kubectl top` and autoscalers. It needs `signKubeletCertificates`.
   * @default false
   */
  metricsServer?: Input<boolean>;
  /**
   * Whether the cluster has the StorageClass `local-path`, whose volumes are folders on the nodes. It is the default
   * class unless another already is.
   * @default false
   */
  localStorage?: Input<boolean>;
  /**
   * The servers that cluster DNS asks.
   * @default those of the node on which CoreDNS runs
   */
  dns?: Input<Dns>;
  /**
   * How kube-proxy forwards Services.
   * @default "iptables"
   */
  kubeProxyMode?: Input<KubeProxyMode>;
  /**
   * Fields merged over the package's KubeProxyConfiguration.
   * @default {}
   */
  kubeProxyConfig?: Input<Record<string, unknown>>;
  /**
   * The `host[:port][/path]` that holds every image that the package runs, flannel and HAProxy included.
   * @default upstream's registries
   */
  imageRepository?: Input<string>;
  /**
   * Settings of the API server.
   * @default kubeadm's
   */
  apiServer?: Input<StaticPod>;
  /**
   * Settings of the controller manager.
   * @default kubeadm's
   */
  controllerManager?: Input<StaticPod>;
  /**
   * Settings of the scheduler.
   * @default kubeadm's
   */
  scheduler?: Input<StaticPod>;
  /**
   * Settings of etcd.
   * @default kubeadm's
   */
  etcd?: Input<StaticPod>;
  /**
   * Fields merged last over kubeadm's ClusterConfiguration. Those that have an argument here are refused.
   * @default {}
   */
  clusterConfiguration?: Input<Record<string, unknown>>;
  /**
   * Whether Secrets are encrypted in etcd. The key is kept with the cluster's PKI. It can be turned on later, but not off.
   * @default true
   */
  encryptSecrets?: Input<boolean>;
  /**
   * Your own CA for the cluster. A running cluster moves to it with `rotate.certificateAuthority`.
   * @default one that kubeadm makes
   */
  certificateAuthority?: Input<CertificateAuthority>;
  /**
   * Keys to replace.
   * @default none
   * @example { certificateAuthority: "2027-01-04" }
   */
  rotate?: Input<Rotate>;
  /**
   * Stricter settings for the control plane and every pool: an audit log, Pod Security defaults, and anonymous access
   * to the health paths alone.
   * @default none
   */
  hardening?: Input<Hardening>;
  /**
   * Whether the serving certificates of the package's own nodes are signed and renewed, as metrics-server needs.
   * @default true, unless `externalCloudProvider` is
   */
  signKubeletCertificates?: Input<boolean>;
  /**
   * Whether every kubelet leaves its Node to a cloud controller, which you install. New Nodes keep the taint
   * `node.cloudprovider.kubernetes.io/uninitialized` until it runs, and nothing here waits for that.
   * @default false
   */
  externalCloudProvider?: Input<boolean>;
  /**
   * Scheduled backups, which each control-plane node takes and keeps.
   * @default a backup only before an upgrade
   */
  etcdBackup?: Input<EtcdBackup>;
}

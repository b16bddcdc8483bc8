import type { Input } from "@pulumi/pulumi";
import type { Registry } from "../../registry/registry";
import type { Ssh } from "../../ssh/args";

/** What a taint does to pods that do not tolerate it. */
export type TaintEffect = "NoSchedule" | "PreferNoSchedule" | "NoExecute";

/** A taint on a Node. */
export interface Taint {
  /** The key, in the form of a label key. */
  key: Input<string>;
  /**
   * The value, in the form of a label value.
   * @default none
   */
  value?: Input<string>;
  /** What happens to pods that do not tolerate it. */
  effect: Input<TaintEffect>;
}

/** A command-line flag. Flags come in lists, as in kubeadm, because some may repeat. */
export interface Arg {
  /** The flag's name, without dashes in front. */
  name: Input<string>;
  /** The flag's value, on one line. */
  value: Input<string>;
}

/** A file to keep on a machine. */
export interface HostFile {
  /** The file's text. */
  content: Input<string>;
  /**
   * The file's permissions, in octal.
   * @default "600"
   */
  mode?: Input<string>;
}

/** An HTTP proxy for downloads and image pulls. */
export interface HttpProxy {
  /** The proxy's URL, such as `http://proxy.example.com:3128`. */
  url: Input<string>;
  /**
   * More hosts, domains and CIDRs to reach directly. Loopback, the API endpoint, the pod and service subnets,
   * `nodeSubnet`, `.svc` and the cluster's DNS domain always are.
   * @default []
   */
  noProxy?: Input<Input<string>[]>;
}

/** Settings of the kubelet. */
export interface Kubelet {
  /**
   * Fields merged over the package's KubeletConfiguration.
   * @default {}
   */
  config?: Input<Record<string, unknown>>;
  /**
   * More flags. Those that the package sets itself, such as `node-ip`, are refused.
   * @default []
   */
  extraArgs?: Input<Arg[]>;
}

/** How pods leave a node before it is disturbed or removed. */
export interface Drain {
  /**
   * How long pods may take to leave.
   * @default 600
   */
  timeoutSeconds?: Input<number>;
  /**
   * Whether to go on when the time is up. Otherwise the run names the pod that blocks, uncordons the node and stops.
   * @default false
   */
  force?: Input<boolean>;
  /**
   * The nodes that may be removed or replaced although they hold bound volumes of `localStorage`. The claims stay,
   * and their pods cannot start until you delete those.
   * @default []
   */
  abandonVolumesOn?: Input<Input<string>[]>;
}

/** Work to do once on every node, drained, such as patching the operating system. */
export interface Maintenance {
  /** One line of text. Each new value runs the maintenance once on each node. */
  revision: Input<string>;
  /**
   * A shell script to run as root.
   * @default none
   */
  script?: Input<string>;
  /**
   * Whether to reboot after the script.
   * @default false
   */
  reboot?: Input<boolean>;
}

/** Settings given on a component and overridden on a node: maps and objects merge, and lists replace. */
export interface NodeSettings {
  /**
   * How to log in.
   * @default root on port 22, through the SSH agent
   */
  ssh?: Input<Ssh>;
  /**
   * Settings of the kubelet.
   * @default the package's
   */
  kubelet?: Input<Kubelet>;
  /**
   * Labels of the Node.
   * @default {}
   */
  labels?: Input<Record<string, Input<string>>>;
  /**
   * Annotations of the Node.
   * @default {}
   */
  annotations?: Input<Record<string, Input<string>>>;
  /**
   * Taints of the Node. On a control plane, `[]` lets it run ordinary pods and also drops kubeadm's label that
   * excludes it from load balancers.
   * @default kubeadm's taint on a control plane, and none in a pool
   */
  taints?: Input<Taint[]>;
  /**
   * Files to keep on the machine, by absolute path, at most 1 MiB in all. A change restarts what mounts the file.
   * One in `/etc/kubernetes/manifests` is a static pod.
   * @default {}
   */
  files?: Input<Record<string, Input<HostFile>>>;
}

/** One machine. */
export interface NodeArgs extends NodeSettings {
  /** The DNS name or IP address that SSH dials. It may change freely. */
  host: Input<string>;
  /**
   * The machine's address inside the cluster. For dual-stack, a comma and its IPv6 address may follow.
   * @default its address in `nodeSubnet`, else `host` if an interface has it, else that of the default route. For IPv6,
   * its address in `nodeSubnet`, else the first lasting one on the same interface
   */
  nodeIP?: Input<string>;
  /**
   * Any text that identifies the machine, such as an instance ID. A new value makes Pulumi look at it again, and forget
   * its host key.
   * @default none
   */
  id?: Input<string>;
  /**
   * The Node's provider ID, set when it joins and checked afterwards.
   * @default none
   */
  providerID?: Input<string>;
  /**
   * Keeps the machine a member, but never dials, waits for or wipes it. Not an Output.
   * @default false
   */
  offline?: boolean;
}

/** The arguments that a control plane and a pool share. Neither inherits them from the other. */
export interface NodeGroupArgs extends NodeSettings {
  /** The machines, by Node name, at most 500. The map and its entries are plain objects, not Outputs. */
  nodes: Record<string, NodeArgs>;
  /**
   * Who the machines belong to. Give the old value to move a component to another stack.
   * @default "project/stack/name", as first seen
   */
  owner?: Input<string>;
  /**
   * Whether listed machines that are nodes of a cluster made with kubeadm by hand are taken over. From then on they are
   * like any other: taking one out of `nodes`, or destroying the component, wipes it.
   * @default false
   */
  adopt?: Input<boolean>;
  /**
   * Whether each machine's SSH host key, and its bastion's, is remembered at first contact and checked from then on.
   * @default true, but false for a component that version 0.1.0 made
   */
  rememberHostKeys?: Input<boolean>;
  /**
   * The text of a `known_hosts` file, with a key for every machine and bastion that has no `ssh.hostKey`.
   * @default the keys at first contact
   */
  knownHosts?: Input<string>;
  /**
   * Whether machines that leave are wiped. Turn it off for disposable virtual machines. Not an Output.
   * @default true
   */
  wipe?: boolean;
  /**
   * Refuses to delete the component, to destroy it, and to empty its `nodes`. Nodes can still be removed or marked offline.
   * To delete it, first set this to false and run `pulumi up`. Not an Output.
   * @default false
   */
  deletionProtection?: boolean;
  /**
   * The CIDR that picks each machine's address for the kubelet, etcd, the API server and flannel. For dual-stack, a comma
   * and an IPv6 range may follow.
   * @default none
   */
  nodeSubnet?: Input<string>;
  /**
   * Registries to pull images from, each the `registry` output of a PrivateRegistry.
   * @default []
   */
  registries?: Input<Input<Registry>[]>;
  /**
   * A proxy for downloads and image pulls.
   * @default none
   */
  httpProxy?: Input<HttpProxy>;
  /**
   * PEM certificates for the machine's trust store, installed before any download.
   * @default []
   */
  trustedCAs?: Input<Input<string>[]>;
  /**
   * A URL under which binaries are found as `MIRROR/UPSTREAM-HOST/UPSTREAM-PATH`.
   * @default upstream's own hosts
   */
  downloadMirror?: Input<string>;
  /**
   * A dated set of the versions that the package chooses: those of containerd, runc, HAProxy, flannel and the add-ons.
   * @default the set that it has. A new control plane, or one whose `version` changes, takes the newest, and pools follow it
   * @example "2026-12-29"
   */
  defaults?: Input<string>;
  /**
   * Exact versions of `containerd` (2.0 or later), `runc`, `cniPlugins`, `crictl` and `etcdctl`.
   * @default those of `defaults` and of the Kubernetes version
   */
  componentVersions?: Input<Record<string, Input<string>>>;
  /**
   * Settings merged over the package's containerd configuration.
   * @default {}
   */
  containerdConfig?: Input<Record<string, unknown>>;
  /**
   * Shell commands to run as root before kubeadm. They must be safe to repeat.
   * @default []
   */
  preKubeadmCommands?: Input<Input<string>[]>;
  /**
   * Names of checks to waive, the package's and kubeadm's.
   * @default []
   */
  ignorePreflightErrors?: Input<Input<string>[]>;
  /**
   * How nodes are drained.
   * @default 600 seconds, without force
   */
  drain?: Input<Drain>;
  /**
   * Work to do once on every node.
   * @default none
   */
  maintenance?: Input<Maintenance>;
  /**
   * For slow machines: a whole number up to 20 by which every time limit is multiplied, kubeadm's included.
   * `drain.timeoutSeconds`, and limits given in `ssh`, stay as they are.
   * @default 1
   */
  timeoutFactor?: Input<number>;
  /**
   * Any text. A new value reruns every step, which puts back what was changed by hand.
   * @default none
   */
  reconcile?: Input<string>;
}

/** A Node as the last run saw it. */
export interface NodeStatus {
  /** The Node's UID. */
  uid: string;
  /** Its address inside the cluster. */
  nodeIP: string;
  /** Its provider ID, if it has one. */
  providerID?: string;
  /** The version that its kubelet reports. */
  kubeletVersion: string;
  /** Whether it was Ready. */
  ready: boolean;
}

import type { TaintEffect } from "../../cluster/args/node";

/** A taint on a Node, as plain values. */
export interface ManifestTaint {
  /** The key, in the form of a label key. */
  key: string;
  /**
   * The value, in the form of a label value.
   * @default none
   */
  value?: string;
  /** What happens to pods that do not tolerate it. */
  effect: TaintEffect;
}

/** One EC2 instance and its Node. A "fixed" field cannot change once the instance exists: roll by new names. */
export interface AwsMachineManifest {
  /** Such as `m7i.large`. Fixed. */
  instanceType: string;
  /** An image's ID, never a name or "latest". Fixed. */
  ami: string;
  /** A key of the component's `subnetIds`. Fixed. */
  subnet: string;
  /**
   * The size of the encrypted gp3 root volume. It can grow, but not shrink.
   * @default 50
   */
  rootVolumeGiB?: number;
  /**
   * Gives the instance a public address, which SSH then dials. Fixed.
   * @default false
   */
  publicIp?: boolean;
  /**
   * An IPv4 address in the subnet. Fixed.
   * @default one that AWS picks
   */
  privateIp?: string;
  /**
   * Text for cloud-init, at most 16 KiB. It is not kept secret. Fixed.
   * @default none
   */
  userData?: string;
  /**
   * Tags of the instance and its root volume, over those of the component.
   * @default {}
   */
  tags?: Record<string, string>;
  /**
   * Labels of the Node, over those of its ControlPlane or WorkerPool.
   * @default {}
   */
  labels?: Record<string, string>;
  /**
   * Taints of the Node. `[]` means none.
   * @default those of its ControlPlane or WorkerPool
   */
  taints?: ManifestTaint[];
  /**
   * Keeps the Node a member, but never dials it. The instance is left as it is.
   * @default false
   */
  offline?: boolean;
}

/** A number of machines with the same settings. */
export interface GenerateAwsMachinesArgs {
  /** `worker` gives `worker-001`, `worker-002` and so on. */
  namePrefix: string;
  /** At most 999. */
  count: number;
  /** Such as `m7i.large`. */
  instanceType: string;
  /** An image's ID, never a name or "latest". */
  ami: string;
  /** Keys of the component's `subnetIds`, which the machines take in turn. */
  subnets: string[];
  /**
   * The size of each root volume.
   * @default 50
   */
  rootVolumeGiB?: number;
  /**
   * Gives each instance a public address.
   * @default false
   */
  publicIp?: boolean;
}

/** How manifests are written. */
export interface WriteAwsMachinesOptions {
  /**
   * Replaces existing manifests of these machines, and so drops their edits.
   * @default false
   */
  overwrite?: boolean;
}

import type * as pulumi from "@pulumi/pulumi";
import type { ClusterMember } from "./args/cluster";

export interface Lifetime {
  /** Absent where the cluster outlives its deletion, by `retainOnDelete`. */
  controlPlane?: pulumi.Resource;
  /** The control plane or any of its pools has `deletionProtection`, and so keeps the cluster from being deleted. */
  isProtected?: boolean;
  /** The step that made the cluster. */
  init: pulumi.Resource;
  /** The control plane's claim. */
  claim: pulumi.Output<string>;
  /** With these a pool's workers join while newcomers still join the control plane. */
  run: {
    /** The listed machines, some of which may have yet to join. */
    machines: pulumi.Output<Record<string, ClusterMember>>;
    /** The name of one that has joined. */
    member: pulumi.Output<string>;
    /** A CA with which they can join. */
    caCertificate: pulumi.Output<string>;
    /** After these, every member has the wanted version. */
    converged: pulumi.Resource[];
    settled: pulumi.Resource;
  };
}

// `cluster` is plain data and a provider is not ours, so neither can carry a resource itself.
const lifetimes = new WeakMap<object, Lifetime>();

export function recordLifetime(clusterOrProvider: object, lifetime: Lifetime): void {
  lifetimes.set(clusterOrProvider, lifetime);
}

/** For `deletedWith`: what needs no deleting of its own when the whole cluster goes. */
export function clusterLifetime(clusterOrProvider: object | undefined): Lifetime | undefined {
  return clusterOrProvider && lifetimes.get(clusterOrProvider);
}

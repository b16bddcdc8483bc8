import type * as pulumi from "@pulumi/pulumi";

export interface Lifetime {
  /** It is never replaced, so it lives exactly as long as the control plane. */
  init: pulumi.Resource;
  /** The control plane's. */
  claim: pulumi.Output<string>;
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

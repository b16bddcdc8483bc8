import type * as pulumi from "@pulumi/pulumi";

// `cluster` is plain data and a provider is not ours, so neither can carry a resource itself.
const lifetimes = new WeakMap<object, pulumi.Resource>();

/** Notes that `init`, which is never replaced, lives exactly as long as the cluster that `holder` stands for. */
export function recordLifetime(holder: object, init: pulumi.Resource): void {
  lifetimes.set(holder, init);
}

/** For `deletedWith`: what needs no deleting of its own when the whole cluster goes. */
export function clusterLifetime(clusterOrProvider: object | undefined): pulumi.Resource | undefined {
  return clusterOrProvider && lifetimes.get(clusterOrProvider);
}

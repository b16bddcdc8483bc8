// From 4.29 on, the Kubernetes provider refuses to create an object that exists, unless its own configuration says
// otherwise. That protects users: an object that a new resource adopts is deleted along with its old resource.
// So a control plane's provider keeps refusing, and what must be adopted goes through a second one.
import type * as pulumi from "@pulumi/pulumi";

const twins = new WeakMap<pulumi.ProviderResource, () => pulumi.ProviderResource>();

/** `make` is called at most once, and only if something needs the twin. */
export function offerAdoptingProvider(provider: pulumi.ProviderResource, make: () => pulumi.ProviderResource): void {
  let twin: pulumi.ProviderResource | undefined;
  twins.set(provider, () => {
    twin ??= make();
    return twin;
  });
}

/**
 * A provider for the same cluster that adopts an object which exists. Use it only with `retainOnDelete`.
 * There is none for a provider that the user made, since the arguments of that one cannot be read back.
 */
export function adoptingProvider(provider: pulumi.ProviderResource | undefined): pulumi.ProviderResource | undefined {
  return provider && twins.get(provider)?.();
}

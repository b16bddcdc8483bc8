import * as pulumi from "@pulumi/pulumi";
import { checkArguments, knownValue } from "../pulumi/checked-arguments";

import { valueAt } from "../validation/values";
import type { PrivateRegistryArgs } from "./args";
import type { Registry } from "./registry";
import { chosenPlugin, cleanHost, holdsCredentials, type PrivateRegistrySpec, toRegistry } from "./settings";
import { privateRegistryProblems, privateRegistryWarnings } from "./validate";

/**
 * A container registry that nodes can pull from without pull secrets. It creates nothing itself: list its `registry`
 * in the `registries` of each control plane and pool that should use it.
 *
 * @example
 * const ecr = new PrivateRegistry("ecr", { host: "123456789012.dkr.ecr.eu-west-1.amazonaws.com", ecr: {} });
 * new WorkerPool("general", { ...site, registries: [ecr.registry] });
 */
export class PrivateRegistry extends pulumi.ComponentResource {
  /** For the `registries` of a control plane or a pool, in any stack. Secret if it holds credentials. */
  readonly registry: pulumi.Output<Registry>;
  /** `host[:port]`, for building image names and `imageRepository`. Never secret. */
  readonly host: pulumi.Output<string>;
  /** With `ecr`, the least IAM policy that lets a node pull, as JSON. Never secret. */
  readonly pullPolicy: pulumi.Output<string | undefined>;

  constructor(name: string, args: PrivateRegistryArgs, opts?: pulumi.ComponentResourceOptions) {
    super("pulumi-kubeadm:index:PrivateRegistry", name, {}, opts);

    const accepted = accept(this, name, args);
    // From `host` alone, so that a preview knows them while a password is still to be made.
    this.host = pulumi.unsecret(pulumi.output(accepted.then(() => args.host))).apply(cleanHost);
    this.pullPolicy = this.host.apply(async (host) => chosenPlugin(await accepted)?.plugin.pullPolicy(host));
    this.registry = pulumi
      .unsecret(pulumi.output(accepted.then((): unknown => args)))
      .apply((spec) => registryWithSecrecy(spec as PrivateRegistrySpec, args))
      .apply(({ registry, secret }) => (secret ? pulumi.secret(registry) : pulumi.output(registry)));

    this.registerOutputs({ registry: this.registry, host: this.host, pullPolicy: this.pullPolicy });
  }
}

/** Checks the arguments, logs their warnings, and gives them as far as they are known. */
async function accept(resource: pulumi.Resource, name: string, args: PrivateRegistryArgs): Promise<unknown> {
  await checkArguments(resource, "PrivateRegistry", name, args, privateRegistryProblems);
  const resolved = await knownValue(args);
  for (const warning of privateRegistryWarnings(resolved)) {
    // Awaited, it could wait behind a message about a resource that needs this registry.
    void pulumi.log.warn(`PrivateRegistry ${JSON.stringify(name)}: ${warning}`, resource);
  }
  return resolved;
}

async function registryWithSecrecy(
  spec: PrivateRegistrySpec,
  args: PrivateRegistryArgs,
): Promise<{ registry: Registry; secret: boolean }> {
  // Only the user knows whether a plugin's other settings are credentials, as a proxy's URL may be.
  const chosen = chosenPlugin(spec);
  const marked = chosen !== undefined && (await pulumi.isSecret(pulumi.output(valueAt(args, [chosen.name]))));
  return { registry: toRegistry(spec), secret: marked || holdsCredentials(spec) };
}

import type { Instance } from "@pulumi/aws/ec2/instance";
import { TargetGroupAttachment } from "@pulumi/aws/lb/targetGroupAttachment";
import * as pulumi from "@pulumi/pulumi";
import type { NodeArgs } from "../cluster/args/node";
import { checkArguments } from "../pulumi/checked-arguments";
import { describeProblems } from "../validation/problems";
import type { AwsMachinesArgs } from "./args";
import { createInstance, detached, recordOf } from "./instance";
import { type Launch, launchProblems } from "./launch";
import type { AwsMachineManifest } from "./manifests/manifest";
import { plainProblems } from "./plain-arguments";
import { createPullProfile } from "./role";
import { awsMachinesProblems } from "./validate";

const KIND = "AwsMachines";

/**
 * One EC2 instance for each manifest, ready to be the `nodes` of a ControlPlane or a WorkerPool.
 * An edit that would stop or replace an instance is refused.
 */
export class AwsMachines extends pulumi.ComponentResource {
  /** By Node name, with `host`, `nodeIP`, `id` and `providerID` filled in. */
  readonly nodes: Record<string, NodeArgs> = {};
  /** By Node name. */
  readonly instanceIds: Record<string, pulumi.Output<string>> = {};
  /** The default role, for further policies. Undefined with `instanceProfile`. */
  readonly roleName: pulumi.Output<string | undefined>;

  constructor(name: string, args: AwsMachinesArgs, opts?: pulumi.ComponentResourceOptions) {
    super("pulumi-kubeadm:index:AwsMachines", name, {}, opts);

    // At once, so that no ControlPlane or WorkerPool can be built from a wrong list.
    const problems = plainProblems(args);
    if (problems.length > 0) throw new pulumi.ResourceError(describeProblems(KIND, name, problems), this, true);
    const valid = checkArguments(this, KIND, name, args, awsMachinesProblems);
    const child = { parent: this, dependsOn: valid.then((): pulumi.Resource[] => []) };

    const { profileName, roleName } =
      args.instanceProfile === undefined
        ? createPullProfile(name, args.tags, child)
        : { profileName: args.instanceProfile, roleName: pulumi.output(undefined) };
    this.roleName = roleName;

    const machines = defined(args.machines).map(([machine, manifest]) => {
      const subnetId = detached(args.subnetIds, [manifest.subnet]);
      const launch = { machine, manifest, subnetId, profileName, shared: args };
      const instance = createInstance(`${name}/${machine}`, launch, child);
      const attachments = defined(args.targetGroupArns ?? {}).map(
        ([key, targetGroupArn]) =>
          new TargetGroupAttachment(`${name}/${machine}/${key}`, { targetGroupArn, targetId: instance.id }, child),
      );
      return { machine, manifest, subnetId, instance, attachments };
    });

    const launches = machines.map(({ machine, manifest, subnetId, instance }) => [
      machine,
      { manifest, subnetId, keyName: args.keyName, instance: recordOf(instance) },
    ]);
    const unchanged = valid.then(() =>
      checkArguments(this, KIND, name, launches, (resolved) =>
        (resolved as [string, Launch][]).flatMap(([machine, launch]) => launchProblems(machine, launch)),
      ),
    );

    for (const { machine, manifest, instance, attachments } of machines) {
      // A URN resolves when its resource is done and is known in every preview, which an ID is not.
      this.nodes[machine] = nodeOf(manifest, instance, [unchanged, ...attachments.map(({ urn }) => urn)]);
      this.instanceIds[machine] = instance.id;
    }
    this.registerOutputs({ instanceIds: unchanged.then(() => this.instanceIds), roleName });
  }
}

/** The Outputs carry the instance as a dependency, which is what makes Pulumi delete it after its node. */
function nodeOf(manifest: AwsMachineManifest, instance: Instance, first: pulumi.Input<unknown>[]): NodeArgs {
  const after = (value: pulumi.Output<string>): pulumi.Output<string> =>
    pulumi.all([value, pulumi.all(first)]).apply(([same]) => same);
  const { publicIp, labels, taints, offline } = manifest;
  // A stopped instance has no public address, but an offline node still needs a host.
  const host = publicIp ? pulumi.all([instance.publicIp, instance.privateIp]).apply(([a, b]) => a || b) : undefined;
  return {
    host: after(host ?? instance.privateIp),
    nodeIP: after(instance.privateIp),
    id: after(instance.id),
    providerID: after(pulumi.interpolate`aws:///${instance.availabilityZone}/${instance.id}`),
    ...(labels !== undefined && { labels }),
    ...(taints !== undefined && { taints }),
    ...(offline !== undefined && { offline }),
  };
}

function defined<T>(map: Record<string, T>): [string, T][] {
  return Object.entries(map).filter(([, value]) => value !== undefined);
}

import { Instance } from "@pulumi/aws/ec2/instance";
import * as pulumi from "@pulumi/pulumi";
import { knownValue } from "../pulumi/checked-arguments";
import { UNKNOWN, valueAt } from "../validation/values";
import type { AwsMachinesArgs } from "./args";
import { encodeUserData, type InstanceRecord } from "./launch";
import type { AwsMachineManifest } from "./manifests/manifest";
import { tagsOf } from "./validate";

const DEFAULT_ROOT_VOLUME_GIB = 50;

/**
 * The inputs whose change stops or replaces an instance. Pulumi keeps their first values, so no edit reaches the
 * provider, even without a preview. The outputs then describe the instance as it is, for `launchProblems` to judge.
 */
const LAUNCH_INPUTS = [
  "ami",
  "instanceType",
  "subnetId",
  "keyName",
  "privateIp",
  "associatePublicIpAddress",
  "userData",
  "userDataBase64",
  "rootBlockDevice.encrypted",
];

export interface InstanceArgs {
  machine: string;
  manifest: AwsMachineManifest;
  /** It has been through `detached`, below. */
  subnetId: pulumi.Output<string>;
  profileName: pulumi.Input<string>;
  shared: AwsMachinesArgs;
}

export function createInstance(name: string, args: InstanceArgs, opts: pulumi.CustomResourceOptions): Instance {
  const { machine, manifest, subnetId, profileName, shared } = args;
  const tags = pulumi
    .output({ shared: shared.tags, clusterName: shared.clusterName })
    .apply(({ shared, clusterName }) => tagsOf(machine, manifest.tags, shared, clusterName));
  // No resource, but dependsOn also takes in whatever an Output was made from.
  const sources = pulumi.all([shared.subnetIds, shared.keyName]).apply((): pulumi.Resource[] => []);
  return new Instance(
    name,
    {
      ami: manifest.ami,
      instanceType: manifest.instanceType,
      subnetId,
      keyName: detached(shared.keyName),
      privateIp: manifest.privateIp,
      associatePublicIpAddress: manifest.publicIp ?? false,
      userDataBase64: encodeUserData(manifest),
      vpcSecurityGroupIds: shared.securityGroupIds,
      iamInstanceProfile: profileName,
      // One hop keeps the role from pods, except those on the host's network.
      metadataOptions: { httpEndpoint: "enabled", httpTokens: "required", httpPutResponseHopLimit: 1 },
      // Not volumeTags, which would also retag the volumes that a CSI driver attaches.
      rootBlockDevice: {
        volumeType: "gp3",
        volumeSize: manifest.rootVolumeGiB ?? DEFAULT_ROOT_VOLUME_GIB,
        encrypted: true,
        deleteOnTermination: true,
        tags,
      },
      tags,
    },
    pulumi.mergeOptions(opts, { ignoreChanges: LAUNCH_INPUTS, dependsOn: sources }),
  );
}

export function recordOf(instance: Instance): Record<keyof InstanceRecord, pulumi.Output<unknown>> {
  const { id, instanceState, ami, instanceType, subnetId, keyName, privateIp } = instance;
  const { associatePublicIpAddress, userDataBase64 } = instance;
  return {
    id,
    instanceState,
    ami,
    instanceType,
    subnetId,
    keyName,
    privateIp,
    associatePublicIpAddress,
    userDataBase64,
  };
}

/**
 * The text at a path in an input, without its link to the resource that it came from.
 * Before Pulumi deletes a resource in order to replace it (a key pair with a fixed name, say), it deletes those
 * whose linked inputs force a replacement, ahead of any check of ours. A plain dependsOn orders but does not spread.
 */
export function detached(input: pulumi.Input<unknown>, path: string[] = []): pulumi.Output<string> {
  const state = Promise.all([
    knownValue(input).then((whole) => valueAt(whole, path)),
    pulumi.isSecret(pulumi.output(input)),
  ]);
  return pulumi.output(state).apply(([value, secret]) => {
    const plain = pulumi.output(value === UNKNOWN ? pulumi.unknown : value) as pulumi.Output<string>;
    return secret ? pulumi.secret(plain) : plain;
  });
}

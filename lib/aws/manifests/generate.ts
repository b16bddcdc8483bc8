import * as z from "zod";
import { format, wholeNumber } from "../../validation/formats";
import { whyNotNodeName } from "../../validation/node-name";
import { problemsOf, refuse } from "../../validation/problems";
import type { AwsMachineManifest, GenerateAwsMachinesArgs } from "./manifest";
import { manifestFields } from "./rules";

// The width cannot follow the count: the tenth machine would rename, and so replace, the first nine.
const DIGITS = 3;

const nameOf = (prefix: string, number: number): string => `${prefix}-${String(number).padStart(DIGITS, "0")}`;

const schema = z.strictObject({
  namePrefix: format((text) =>
    whyNotNodeName(nameOf(text, 1))
      ? "cannot start a Node name: use at most 59 lower-case letters, digits, inner dashes and dots"
      : undefined,
  ),
  count: wholeNumber(0, 10 ** DIGITS - 1),
  instanceType: manifestFields.instanceType,
  ami: manifestFields.ami,
  subnets: z.array(manifestFields.subnet).min(1),
  rootVolumeGiB: manifestFields.rootVolumeGiB,
  publicIp: manifestFields.publicIp,
});

/** Manifests for `count` like machines, over the subnets in turn. A larger count changes no earlier machine. */
export function generateAwsMachines(args: GenerateAwsMachinesArgs): Record<string, AwsMachineManifest> {
  refuse("Machines", String(args?.namePrefix ?? ""), problemsOf(schema, args));
  const { namePrefix, count, instanceType, ami, subnets, rootVolumeGiB, publicIp } = args;
  const machines: Record<string, AwsMachineManifest> = {};
  for (let i = 0; i < count; i++) {
    machines[nameOf(namePrefix, i + 1)] = {
      instanceType,
      ami,
      subnet: subnets[i % subnets.length] as string,
      ...(rootVolumeGiB !== undefined && { rootVolumeGiB }),
      ...(publicIp !== undefined && { publicIp }),
    };
  }
  return machines;
}

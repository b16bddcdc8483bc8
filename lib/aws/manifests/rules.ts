import { isIPv4 } from "node:net";
import * as z from "zod";
import { format, labels, line, mapOf, secretFormat, taint, type WhyNot, wholeNumber } from "../../validation/formats";
import { whyNotNodeName } from "../../validation/node-name";
import type { Problem } from "../../validation/problems";
import { problemsOf, quoted } from "../../validation/problems";
import { isMap, valueAt } from "../../validation/values";

export const MAX_TAGS = 50;
const MAX_USER_DATA_BYTES = 16 * 1024;

const whyNotTagKey: WhyNot = (text) => {
  if (text === "" || [...text].length > 128) return "is not a tag key: use 1 to 128 characters";
  return /^aws:/i.test(text) ? "starts with aws:, which AWS keeps for itself" : undefined;
};

export const tags = mapOf(
  whyNotTagKey,
  format((text) => ([...text].length > 256 ? "is longer than a tag's 256 characters" : undefined)),
);

export const manifestFields = {
  instanceType: format((text) =>
    /^[a-z][-a-z0-9]*\.[-a-z0-9]+$/.test(text) ? undefined : "is not an instance type such as m7i.large",
  ),
  ami: format((text) =>
    /^ami-([0-9a-f]{8}|[0-9a-f]{17})$/.test(text) ? undefined : "is not an image ID: give ami- and 8 or 17 hex digits",
  ),
  subnet: line,
  rootVolumeGiB: wholeNumber(1, 65536).optional(),
  publicIp: z.boolean().optional(),
  privateIp: format((text) => (isIPv4(text) ? undefined : "is not an IPv4 address")).optional(),
  userData: secretFormat((text) => {
    const bytes = Buffer.byteLength(text);
    return bytes > MAX_USER_DATA_BYTES ? `has ${bytes} bytes, and EC2 takes ${MAX_USER_DATA_BYTES}` : undefined;
  }).optional(),
  tags: tags.optional(),
  labels: labels.optional(),
  taints: z.array(taint).optional(),
  offline: z.boolean().optional(),
};

const machinesSchema = mapOf(whyNotNodeName, z.strictObject(manifestFields));

/** What is wrong with a map of manifests, each alone and all together. Paths start at a machine's name. */
export function machinesProblems(machines: unknown): Problem[] {
  const problems = problemsOf(machinesSchema, machines);
  const addresses = new Map<string, string>();
  for (const name of isMap(machines) ? Object.keys(machines) : []) {
    const address = valueAt(machines, [name, "privateIp"]);
    if (typeof address !== "string") continue;
    const holder = addresses.get(address);
    if (holder === undefined) addresses.set(address, name);
    else problems.push({ path: [name, "privateIp"], message: `is ${quoted(address)}, as on ${holder}: give another` });
  }
  return problems;
}

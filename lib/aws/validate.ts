// The arguments of AwsMachines, once resolved.
import * as z from "zod";
import { format, line, mapOf, whyNotLine } from "../validation/formats";
import type { Problem } from "../validation/problems";
import { didYouMean, problemsOf, quoted, under } from "../validation/problems";
import { isMap, valueAt } from "../validation/values";
import { MAX_TAGS, machinesProblems, tags } from "./manifests/rules";

const id = (prefix: string, what: string): z.ZodString =>
  format((text) => (text.startsWith(`${prefix}-`) && !/\s/.test(text) ? undefined : `is not ${what} (${prefix}-...)`));

const schema = z.strictObject({
  machines: z.unknown().optional(),
  subnetIds: mapOf(whyNotLine, id("subnet", "a subnet's ID")),
  securityGroupIds: z.array(id("sg", "a security group's ID")).min(1),
  keyName: line,
  instanceProfile: format((text) =>
    text.startsWith("arn:") ? "is an ARN: give the profile's name" : whyNotLine(text),
  ).optional(),
  targetGroupArns: mapOf(
    whyNotLine,
    format((text) => (/^arn:\S+:targetgroup\/\S+$/.test(text) ? undefined : "is not a target group's ARN")),
  ).optional(),
  clusterName: format((text) =>
    /^[\w.-]{1,106}$/.test(text) ? undefined : "cannot end a tag key: use at most 106 letters, digits, _, . and -",
  ).optional(),
  tags: tags.optional(),
});

export function awsMachinesProblems(args: unknown): Problem[] {
  const problems = problemsOf(schema, args);
  if (!isMap(args)) return problems;
  problems.push(...under(["machines"], machinesProblems(args.machines)));
  for (const [name, manifest] of Object.entries(isMap(args.machines) ? args.machines : {})) {
    const subnet = valueAt(manifest, ["subnet"]);
    if (typeof subnet === "string" && isMap(args.subnetIds) && valueAt(args.subnetIds, [subnet]) === undefined) {
      const hint = didYouMean(subnet, Object.keys(args.subnetIds));
      const message = `is ${quoted(subnet)}, which is not a key of subnetIds${hint}`;
      problems.push({ path: ["machines", name, "subnet"], message });
    }
    const own = valueAt(manifest, ["tags"]);
    const clusterName = args.clusterName === undefined ? undefined : String(args.clusterName);
    const count = Object.keys(
      tagsOf(name, isMap(own) ? own : {}, isMap(args.tags) ? args.tags : {}, clusterName),
    ).length;
    if (count > MAX_TAGS) {
      const message = `come to ${count} with Name and those of the component, and EC2 takes ${MAX_TAGS}`;
      problems.push({ path: ["machines", name, "tags"], message });
    }
  }
  return problems;
}

/** All the tags of a machine. The cloud controller finds its instances by the cluster's tag. */
export function tagsOf<T>(
  name: string,
  own: Record<string, T> | undefined,
  shared: Record<string, T> | undefined,
  clusterName: string | undefined,
): Record<string, T | string> {
  const cluster = clusterName === undefined ? {} : { [`kubernetes.io/cluster/${clusterName}`]: "owned" };
  return { ...shared, Name: name, ...own, ...cluster };
}

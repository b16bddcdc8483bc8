import * as pulumi from "@pulumi/pulumi";
import { isPending } from "../pulumi/internals/marks";
import { NOT_PLAIN } from "../validation/plain-data";
import type { Problem } from "../validation/problems";
import { isMap, UNKNOWN } from "../validation/values";
import { awsMachinesProblems } from "./validate";

// Deeper than any valid argument: machines.NAME.taints[0].key.
const MAX_DEPTH = 6;

/** The problems that show without waiting for any Output, among them an Output where the resource graph is decided. */
export function plainProblems(args: unknown): Problem[] {
  const misplaced: Problem[] = [];

  function visible(value: unknown, path: Problem["path"]): unknown {
    if (isPending(value)) {
      if (path.length === 0 || path[0] === "machines" || (path[0] === "targetGroupArns" && path.length === 1)) {
        misplaced.push({ path, message: NOT_PLAIN });
      }
      return UNKNOWN;
    }
    if (path.length > MAX_DEPTH || pulumi.Resource.isInstance(value)) return value;
    if (Array.isArray(value)) return value.map((item, i) => visible(item, [...path, i]));
    if (!isMap(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visible(item, [...path, key])]));
  }

  const problems = awsMachinesProblems(visible(args, []));
  return [...misplaced, ...problems];
}

import * as pulumi from "@pulumi/pulumi";
import { groupProblems } from "./validate";
import { isMap, type Problem, UNKNOWN } from "../validation/problems";

// Deeper than any valid argument: machines.NAME.taints[0].key.
const MAX_DEPTH = 6;

/** The problems that show without waiting for any Output, among them an Output where the resource graph is decided. */
export function plainProblems(args: unknown): Problem[] {
  const misplaced: Problem[] = [];

  function visible(value: unknown, path: Problem["path"]): unknown {
    if (pulumi.Output.isInstance(value) || value instanceof Promise) {
      if (path.length === 0 || path[0] === "machines" || (path[0] === "targetGroupArns" && path.length === 1)) {
        misplaced.push({ path, message: "must be a plain value, not an Output or a promise" });
      }
      return UNKNOWN;
    }
    if (path.length > MAX_DEPTH || pulumi.Resource.isInstance(value)) return value;
    if (Array.isArray(value)) return value.map((item, i) => visible(item, [...path, i]));
    if (!isMap(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visible(item, [...path, key])]));
  }

  const problems = groupProblems(visible(args, []));
  return [...misplaced, ...problems];
}

import { wholeNumber } from "../../validation/formats";
import { isMap, type Problem, problemsOf, under, wrongType } from "../../validation/problems";

export const MAX_NODES = 500;
export const maxUnavailable = wholeNumber(1, MAX_NODES);

const NOT_PLAIN = "decides which resources exist, so it must be a plain value, not an Output or a promise";

/** What keeps a constructor from building its resources. Takes the arguments as given, Outputs and all. */
export function shapeProblems(args: unknown): Problem[] {
  if (!isPlainMap(args)) return mapProblems(args, []);
  return [...nodesProblems(args.nodes), ...flagProblems(args.wipe, ["wipe"]), ...laneProblems(args.maxUnavailable)];
}

export function nodeCountProblems(nodes: unknown): Problem[] {
  const count = isMap(nodes) ? Object.values(nodes).filter((node) => node !== undefined).length : 0;
  if (count <= MAX_NODES) return [];
  return [{ path: ["nodes"], message: `has ${count} nodes, and the limit is ${MAX_NODES}: split them into pools` }];
}

function nodesProblems(nodes: unknown): Problem[] {
  if (!isPlainMap(nodes)) return mapProblems(nodes, ["nodes"]);
  const each = Object.entries(nodes).flatMap(([name, node]) =>
    isPlainMap(node) ? flagProblems(node.offline, ["nodes", name, "offline"]) : mapProblems(node, ["nodes", name]),
  );
  return [...nodeCountProblems(nodes), ...each];
}

function mapProblems(value: unknown, path: Problem["path"]): Problem[] {
  return [{ path, message: isLate(value) ? `${NOT_PLAIN}; a node's host may be one` : wrongType("an object", value) }];
}

function flagProblems(value: unknown, path: Problem["path"]): Problem[] {
  if (value === undefined || typeof value === "boolean") return [];
  return [{ path, message: isLate(value) ? NOT_PLAIN : wrongType("true or false", value) }];
}

function laneProblems(value: unknown): Problem[] {
  if (isLate(value)) return [{ path: ["maxUnavailable"], message: NOT_PLAIN }];
  return under(["maxUnavailable"], problemsOf(maxUnavailable.optional(), value));
}

// Pulumi tells an Output by this mark, so that copies of its SDK know each other's.
function isLate(value: unknown): boolean {
  return value instanceof Promise || (isMap(value) && value.__pulumiOutput === true);
}

function isPlainMap(value: unknown): value is Record<string, unknown> {
  return isMap(value) && !isLate(value);
}

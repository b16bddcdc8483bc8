import { isPending } from "../../pulumi/internals/marks";
import { wholeNumber } from "../../validation/formats";
import { NOT_PLAIN } from "../../validation/plain-data";
import type { Problem } from "../../validation/problems";
import { problemsOf, under, wrongType } from "../../validation/problems";
import { isMap } from "../../validation/values";

export const MAX_NODES = 500;
export const maxUnavailable = wholeNumber(1, MAX_NODES);

/** What keeps a constructor from building its resources. Takes the arguments as given, Outputs and all. */
export function shapeProblems(args: unknown): Problem[] {
  if (!isPlainMap(args)) return mapProblems(args, []);
  return [
    ...nodesProblems(args.nodes),
    ...["wipe", "deletionProtection"].flatMap((key) => flagProblems(args[key], [key])),
    ...laneProblems(args.maxUnavailable),
  ];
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
  return [
    { path, message: isPending(value) ? `${NOT_PLAIN}; a node's host may be one` : wrongType("an object", value) },
  ];
}

function flagProblems(value: unknown, path: Problem["path"]): Problem[] {
  if (value === undefined || typeof value === "boolean") return [];
  return [{ path, message: isPending(value) ? NOT_PLAIN : wrongType("true or false", value) }];
}

function laneProblems(value: unknown): Problem[] {
  if (isPending(value)) return [{ path: ["maxUnavailable"], message: NOT_PLAIN }];
  return under(["maxUnavailable"], problemsOf(maxUnavailable.optional(), value));
}

function isPlainMap(value: unknown): value is Record<string, unknown> {
  return isMap(value) && !isPending(value);
}

import { isMap } from "../../validation/problems";
import type { NodeSettingsSpec, NodeSpec } from "../args/resolved";

/** A node with its component's settings filled in. The component's other arguments are left out. */
export function nodeSettings(group: NodeSettingsSpec, node: NodeSpec): NodeSpec {
  const { ssh, kubelet, labels, annotations, taints, files } = group;
  return merge<NodeSpec>({ host: node.host, ssh, kubelet, labels, annotations, taints, files }, node);
}

/**
 * A copy of `base` with `over` laid on it. Maps merge at every depth; lists, null and all else replace.
 * An undefined value is absent. The result shares nothing with either argument.
 */
export function merge<T = Record<string, unknown>>(base: T, over: unknown): T {
  const top = over === undefined ? base : over;
  if (Array.isArray(top)) return top.map((item) => merge(undefined, item)) as T;
  if (!isMap(top)) return top as T;
  // A Map and Object.fromEntries treat __proto__ as any other key.
  const merged = new Map<string, unknown>();
  for (const layer of [base, over]) {
    for (const [key, value] of isMap(layer) ? Object.entries(layer) : []) {
      if (value !== undefined) merged.set(key, merge(merged.get(key), value));
    }
  }
  return Object.fromEntries(merged) as T;
}

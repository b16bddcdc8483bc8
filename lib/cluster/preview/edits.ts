// Which of a node's arguments an edit has changed, and which a preview does not know.

import { isDeepStrictEqual } from "node:util";
import { FIRST_SET } from "../../releases/pins";
import { entriesOf, hasUnknown, isMap, UNKNOWN, valueAt } from "../../validation/values";
import type { NodePlan } from "../plan/plan";

/** Paths stop here, and at maps whose keys are the user's own, so that they stay short and give nothing away. */
const MAX_DEPTH = 3;
const OWN_KEYS = ["files", "labels", "annotations"];

/** `next` with each value that is not known taken from `last`, as if it did not change. */
export function assumeUnchanged<T>(next: unknown, last: unknown): T {
  // Half of a new map, such as an httpProxy without its url, would be no valid value.
  if (!isMap(next) || last === undefined) return (hasUnknown(next) ? last : next) as T;
  const entries = Object.entries(next).map(([key, value]) => [key, assumeUnchanged(value, valueAt(last, [key]))]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** A node's arguments under the names that the user knows. Parts may be UNKNOWN. */
function argumentsOf({ role, cluster, args, node }: NodePlan): Record<string, unknown> {
  const { imageRepository, signKubeletCertificates, externalCloudProvider, hardening } = cluster;
  const { podSubnet, serviceSubnet, apiHost, apiPort } = cluster;
  const controlPlaneEndpoint = hasUnknown([apiHost, apiPort]) ? UNKNOWN : `${apiHost}:${apiPort}`;
  const network = { controlPlaneEndpoint, podSubnet, serviceSubnet };
  const inherited = { imageRepository, signKubeletCertificates, externalCloudProvider, hardening, ...network };
  const isPinned = role === "worker" && args.version !== undefined;
  const { kubelet, labels, annotations, taints, files } = node;
  return {
    ...args,
    ...node,
    ...{ kubelet, labels, annotations, taints, files },
    // These change nothing on a machine, and the last request does not have them as the program does.
    ...{ ssh: undefined, controlPlaneSsh: undefined, knownHosts: undefined, deletionProtection: undefined },
    ...inherited,
    defaults: args.defaults ?? FIRST_SET,
    version: isPinned ? args.version : cluster.version,
    cluster: role === "worker" ? { version: cluster.version } : undefined,
  };
}

export interface Edit {
  /** Such as "kubelet.config.maxPods". */
  path: string;
  isKnown: boolean;
}

function editsAt(path: string[], last: unknown, next: unknown): Edit[] {
  if (isDeepStrictEqual(last, next)) return [];
  const areMaps = [last, next].every((value) => value === undefined || isMap(value));
  if (!areMaps || path.length === MAX_DEPTH || OWN_KEYS.includes(path[0] as string)) {
    return [{ path: path.join("."), isKnown: !hasUnknown(next) }];
  }
  const keys = new Set([last, next].flatMap((value) => entriesOf(value).map(([key]) => key)));
  return [...keys].sort().flatMap((key) => editsAt([...path, key], valueAt(last, [key]), valueAt(next, [key])));
}

export function editsOf(last: NodePlan, next: NodePlan): Edit[] {
  return editsAt([], argumentsOf(last), argumentsOf(next));
}

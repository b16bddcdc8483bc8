import * as z from "zod";
import { annotations, arg, labels, taint } from "../../validation/formats";
import type { Problem } from "../../validation/problems";
import { under } from "../../validation/problems";
import { entriesOf, itemsOf, merge, valueAt } from "../../validation/values";
import { document } from "./documents";
import { fileSetProblems, files } from "./files";
import { kubeletProblems } from "./owned/kubelet";
import { ssh } from "./ssh";

const OWN_PREFIX = "pulumi-kubeadm/";
const RESERVED_KEY = `is under ${OWN_PREFIX}, which this package keeps for itself: use another prefix`;
const MAX_ANNOTATION_BYTES = 256 * 1024;

/** The fields of NodeSettings. */
export const settingsFields = {
  ssh,
  kubelet: z.strictObject({ config: document, extraArgs: z.array(arg) }).partial(),
  labels,
  annotations,
  taints: z.array(taint),
  files,
};

/** What a schema cannot see in the settings of a component and of its nodes. */
export function settingsProblems(component: unknown): Problem[] {
  const nodes = entriesOf(valueAt(component, ["nodes"]));
  return [
    ...levelProblems(component, component),
    ...nodes.flatMap(([name, node]) => under(["nodes", name], levelProblems(node, component))),
    ...totalProblems(component, "files", fileSetProblems),
    ...totalProblems(component, "annotations", annotationSizeProblems),
  ];
}

function levelProblems(settings: unknown, component: unknown): Problem[] {
  const reserved = ["labels", "annotations"].flatMap((field) =>
    entriesOf(valueAt(settings, [field]))
      .filter(([key]) => key.startsWith(OWN_PREFIX))
      .map(([key]) => ({ path: [field, key], message: RESERVED_KEY })),
  );
  return [
    ...reserved,
    ...under(["taints"], taintProblems(valueAt(settings, ["taints"]))),
    ...under(["kubelet"], kubeletProblems(valueAt(settings, ["kubelet"]), component)),
  ];
}

/** Checks a map as each machine gets it. What the component's own map gets wrong is not repeated for every node. */
function totalProblems(component: unknown, field: string, check: (map: unknown) => Problem[]): Problem[] {
  const shared = valueAt(component, [field]);
  const problems = under([field], check(shared));
  if (problems.length > 0) return problems;
  return entriesOf(valueAt(component, ["nodes"])).flatMap(([name, node]) => {
    const own = valueAt(node, [field]);
    return own === undefined ? [] : under(["nodes", name, field], check(merge(shared, own)));
  });
}

function annotationSizeProblems(map: unknown): Problem[] {
  const texts = entriesOf(map)
    .flat()
    .filter((text) => typeof text === "string");
  if (texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) <= MAX_ANNOTATION_BYTES) return [];
  return [{ path: [], message: "come to more than the 256 KiB that Kubernetes allows on one Node" }];
}

function taintProblems(taints: unknown): Problem[] {
  const seen = new Map<string, number>();
  return itemsOf(taints).flatMap((item, index): Problem[] => {
    const [key, effect] = [valueAt(item, ["key"]), valueAt(item, ["effect"])];
    if (typeof key !== "string") return [];
    if (key.startsWith(OWN_PREFIX)) return [{ path: [index, "key"], message: RESERVED_KEY }];
    if (typeof effect !== "string") return [];
    const first = seen.get(`${key}:${effect}`);
    if (first !== undefined)
      return [{ path: [index], message: `has the same key and effect as taints[${first}]: keep one` }];
    seen.set(`${key}:${effect}`, index);
    return [];
  });
}

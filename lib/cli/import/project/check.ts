// Runs the package's own validation on the arguments. A refused part that can go is taken out, and the rest is for the user.

import { DEFAULTS } from "../../../cluster/plan/defaults";
import { CLUSTER_SCHEMA_VERSION, workerPoolProblems } from "../../../cluster/validate/worker-pool";
import { mapValues } from "../../../text/order";
import { type Problem, pathText } from "../../../validation/problems";
import { isMap, UNKNOWN, valueAt } from "../../../validation/values";
import type { Args } from "../draft";
import type { LeftOut } from "../files/account";
import type { Path } from "../files/entry";
import { Lookup } from "../lookup";
import { type Component, pruned } from "./components";

/** Lists and maps that still make sense without one of their entries. */
const COLLECTIONS = [
  ...[
    "extraArgs",
    "extraVolumes",
    "certSANs",
    "labels",
    "annotations",
    "taints",
    "tolerations",
    "noProxy",
    "trustedCAs",
  ],
  ...["config", "kubeProxyConfig", "upstreams", "forwarders", "mirrorOf", "tcpServices", "udpServices", "flannel"],
];
/** Arguments that a cluster works without. */
const OPTIONAL = ["nodeIP", "hostKey", "maxUnavailable", "drain", "virtualIP"];
/** One removal can bring another problem to light, as when a mount goes and a flag then names a file outside any. */
const ROUNDS = 4;

export interface Findings {
  leftOut: LeftOut[];
  todo: string[];
}

function withUnknowns(value: unknown): unknown {
  if (value instanceof Lookup) return UNKNOWN;
  if (Array.isArray(value)) return value.map(withUnknowns);
  return isMap(value) ? mapValues(value, withUnknowns) : value;
}

function removablePart(path: Path): Path | undefined {
  // A node may have any name, that of an argument too.
  const start = path[0] === "nodes" ? 2 : 0;
  const endsWith = (names: string[]): number =>
    path.findIndex((step, index) => index >= start && names.includes(String(step))) + 1;
  const collection = endsWith(COLLECTIONS);
  const end = collection > 0 && collection < path.length ? collection + 1 : endsWith(OPTIONAL);
  return end > 0 ? path.slice(0, end) : undefined;
}

function omitting(value: unknown, gone: Set<string>, path: Path = []): unknown {
  const stays = (step: string | number): boolean => !gone.has(JSON.stringify([...path, step]));
  if (Array.isArray(value))
    return value.flatMap((item, index) => (stays(index) ? [omitting(item, gone, [...path, index])] : []));
  if (!isMap(value)) return value;
  const entries = Object.entries(value).filter(([key]) => stays(key));
  return Object.fromEntries(entries.map(([key, child]) => [key, omitting(child, gone, [...path, key])]));
}

export function checked(component: Component, problemsOf: (args: Args) => Problem[], findings: Findings): Component {
  let { args } = component;
  for (let round = 0; ; round++) {
    const problems = problemsOf(withUnknowns(args) as Args);
    const gone = new Set<string>();
    for (const { path, message } of round < ROUNDS ? problems : []) {
      const part = removablePart(path);
      if (!part) continue;
      gone.add(JSON.stringify(part));
      // An index would point at another entry once this one is gone.
      const name = valueAt(args, [...part, "name"]);
      const key =
        typeof part.at(-1) === "number"
          ? pathText([...part.slice(0, -1), ...(typeof name === "string" ? [name] : [])])
          : pathText(part);
      const subject = path.length > part.length ? `Its ${pathText(path.slice(part.length))}` : "It";
      findings.leftOut.push({ keys: [`${key} of ${component.name}`], why: `${subject} ${message}.` });
    }
    if (gone.size === 0) {
      findings.todo.push(
        ...problems.map(({ path, message }) => `Mend ${component.name} in index.ts: ${pathText(path)} ${message}.`),
      );
      return { ...component, args };
    }
    args = pruned(omitting(args, gone) as Args);
  }
}

/** A pool is checked against what the control plane's arguments say of the cluster. */
export function poolProblems(controlPlane: Args): (args: Args) => Problem[] {
  const given = withUnknowns(controlPlane) as Args;
  const late = [
    "id",
    "name",
    "caCertificate",
    "dnsDomain",
    "apiHost",
    "apiPort",
    "settled",
    "members",
    "podNetwork",
    "kubeProxyMode",
  ];
  const cluster = {
    ...Object.fromEntries(late.map((key) => [key, UNKNOWN])),
    schemaVersion: CLUSTER_SCHEMA_VERSION,
    version: given.version,
    podSubnet: given.podSubnet ?? DEFAULTS.podSubnet,
    serviceSubnet: given.serviceSubnet ?? DEFAULTS.serviceSubnet,
    signKubeletCertificates: given.signKubeletCertificates ?? !given.externalCloudProvider,
    externalCloudProvider: given.externalCloudProvider ?? false,
  };
  // What is wrong with the cluster itself has been said of the control plane.
  return (args) => workerPoolProblems({ ...args, cluster }).filter(({ path }) => path[0] !== "cluster");
}

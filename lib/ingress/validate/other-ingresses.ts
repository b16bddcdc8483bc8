import { isDeepStrictEqual } from "node:util";
import type * as pulumi from "@pulumi/pulumi";
import type { Problem } from "../../validation/problems";
import { quoted } from "../../validation/problems";
import { UNKNOWN } from "../../validation/values";
import { LISTENER_KEYS, listeners } from "../ports";
import { holdsNodePorts, type IngressSettings, type IngressSpec, ingressSettings } from "../settings";

const installed = new WeakMap<pulumi.ProviderResource, Map<string, IngressSettings>>();

/** What an installation would share with the others that this program makes through the same provider. */
export function otherIngressProblems(
  provider: pulumi.ProviderResource | undefined,
  name: string,
  args: unknown,
): Problem[] {
  if (provider === undefined) return [];
  const neighbours = installed.get(provider) ?? new Map<string, IngressSettings>();
  installed.set(provider, neighbours);
  const own = ingressSettings(args as IngressSpec);
  const problems = [...neighbours].flatMap(([other, settings]) =>
    clashes(own, settings, `NginxIngress ${quoted(other)}`),
  );
  neighbours.set(name, own);
  return problems;
}

function clashes(own: IngressSettings, other: IngressSettings, subject: string): Problem[] {
  const problems: Problem[] = [];
  const same = (key: "className" | "namespace"): boolean => isKnown(own[key]) && own[key] === other[key];
  if (same("className")) {
    problems.push({ path: ["className"], message: `is ${quoted(own.className)}, as in ${subject}: give each its own` });
  }
  if (same("namespace") && own.createNamespace && other.createNamespace) {
    problems.push({
      path: ["namespace"],
      message: `is ${quoted(own.namespace)}, which ${subject} creates too: give each its own`,
    });
  }
  if (!shareNodes(own, other) || ![own, other].every((one) => LISTENER_KEYS.every((key) => isKnown(one[key])))) {
    return problems;
  }
  const taken = new Set(listeners(other).map(({ protocol, outer }) => `${protocol} ${outer}`));
  for (const { protocol, outer, path } of listeners(own)) {
    if (!taken.has(`${protocol} ${outer}`)) continue;
    problems.push({
      path,
      message: `uses port ${quoted(outer)}, which ${subject} opens on the same nodes: choose another`,
    });
  }
  return problems;
}

/** Whether both are sure to open ports on one node. Different selectors may keep two DaemonSets apart. */
function shareNodes(a: IngressSettings, b: IngressSettings): boolean {
  if (a.exposure === "NodePort" && b.exposure === "NodePort") return true;
  const everywhere = (one: IngressSettings): boolean =>
    holdsNodePorts(one.exposure) && one.replicas === undefined && isKnown([one.nodeSelector, one.podPatch]);
  const where = ({ nodeSelector, podPatch }: IngressSettings): unknown => [nodeSelector, podPatch.spec];
  return everywhere(a) && everywhere(b) && isDeepStrictEqual(where(a), where(b));
}

function isKnown(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.values(value).every(isKnown) : value !== UNKNOWN;
}

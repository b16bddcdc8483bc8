// The user's settings of the kubelet and containerd that the checks, the renewals and the wipe have to follow.
import type { NodePlan } from "./plan";

/** The last value of a flag. The kubelet reads an underscore in its name as a dash. */
function kubeletFlag({ node }: NodePlan, name: string): string | undefined {
  return node.kubelet?.extraArgs?.findLast((flag) => flag.name.replaceAll("_", "-") === name)?.value;
}

const folder = (given: unknown, otherwise: string): string =>
  typeof given === "string" && /^\/+[^/\n].*$/.test(given) ? given.replace(/\/+$/, "") : otherwise;

export function kubeletFolders(plan: NodePlan): { root: string; pki: string } {
  return {
    root: folder(kubeletFlag(plan, "root-dir"), "/var/lib/kubelet"),
    pki: folder(kubeletFlag(plan, "cert-dir"), "/var/lib/kubelet/pki"),
  };
}

export function containerdRoot({ args }: NodePlan): string {
  return folder(args.containerdConfig?.root, "/var/lib/containerd");
}

/** The file that pods get their nameservers from: a path, "" for none, or "auto" where the machine decides. */
export function kubeletResolver(plan: NodePlan): string {
  return kubeletFlag(plan, "resolv-conf") ?? String(plan.node.kubelet?.config?.resolvConf ?? "auto");
}

export function hasOwnEvictionLimits(plan: NodePlan): boolean {
  return (kubeletFlag(plan, "eviction-hard") ?? plan.node.kubelet?.config?.evictionHard) !== undefined;
}

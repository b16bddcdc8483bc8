// What the scripts of this folder are told. record.sh says what a move is.

import type { IPv6 } from "ipaddr.js";
import { parseCidr } from "../../validation/addresses";
import type { Membership } from "../membership/membership";
import { perNode } from "../membership/membership";
import { ipv6Of } from "../plan/families";
import type { ComponentPlan } from "../plan/plan";
import { apiEndpoint } from "../plan/plan";
import type { Variables } from "../shell/program";

/** The prefix length of a node's IPv6 range, unless a flag of the controller manager says otherwise. */
export const NODE_MASK_IPV6 = 64;

export function hasOwnIPv6Mask({ args }: ComponentPlan): boolean {
  const flag = args.controllerManager?.extraArgs?.findLast(({ name }) => name === "node-cidr-mask-size-ipv6");
  return flag !== undefined && flag.value !== String(NODE_MASK_IPV6);
}

/** The nodes' ranges differ only in their fourth group, since kubeadm allows no cluster's range beyond a /48. */
export function nodeRanges(plan: ComponentPlan): { prefix: string; first: number; last: number } | undefined {
  const range = parseCidr(ipv6Of(plan.cluster.podSubnet));
  if (!range || hasOwnIPv6Mask(plan)) return undefined;
  const { parts } = range[0] as IPv6;
  const first = parts[3] as number;
  const groups = parts.slice(0, 3).map((group) => group.toString(16));
  return { prefix: groups.join(":"), first, last: first + 2 ** (NODE_MASK_IPV6 - range[1]) - 1 };
}

/** For `admit` and `settle`, in either role. */
export const MOVE_VARIABLES: Variables<Membership> = {
  API_ENDPOINT: ({ plan }) => apiEndpoint(plan.cluster),
  IPV6_OF: perNode(({ facts }) => facts.nodeIPv6),
};

/** For the control plane's `settle`. */
export const RANGE_VARIABLES: Variables<Membership> = {
  IPV6_PREFIX: ({ plan }) => nodeRanges(plan)?.prefix,
  IPV6_FIRST: ({ plan }) => nodeRanges(plan)?.first,
  IPV6_LAST: ({ plan }) => nodeRanges(plan)?.last,
};

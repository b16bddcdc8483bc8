import {
  type Address,
  type Cidr,
  contains,
  overlap,
  parseAddress,
  parseCidr,
  whyNotCidr,
} from "../../validation/addresses";
import { format } from "../../validation/formats";
import type { Problem } from "../../validation/problems";
import { pathText, quoted } from "../../validation/problems";
import { entriesOf, valueAt } from "../../validation/values";
import { valuesOf } from "../plan/families";

/** The prefix length of the part of the pod range that each node takes, unless a flag says otherwise. */
export const NODE_MASK = 24;

/** One of the cluster's address ranges, and where it was set. */
export interface Subnet {
  path: Problem["path"];
  cidr: Cidr;
  /** The range for a message. */
  shown: string;
}

/** Checks a text with one value for each family. `whyNot` checks each value. */
export function whyNotForEachFamily(text: string, whyNot: (value: string) => string | undefined): string | undefined {
  const values = valuesOf(text);
  if (values.length === 1) return whyNot(text);
  const reasons = values.flatMap((value) => (whyNot(value) ? `has ${quoted(value)}, which ${whyNot(value)}` : []));
  const [first, second] = values.map((value) => value.includes(":"));
  const isInOrder = values.length === 2 && !first && second;
  return reasons[0] ?? (isInOrder ? undefined : "must have one value for each family, IPv4 first and then IPv6");
}

function whyNotIPv6Range(text: string): string | undefined {
  const kind = parseCidr(text)?.[0].range();
  const isUnusable =
    text.includes(":") && ["linkLocal", "multicast", "ipv4Mapped", "loopback", "unspecified"].includes(kind ?? "");
  return isUnusable ? "is no range for a cluster: use one of your site's, or a private one in fd00::/8" : undefined;
}

function clusterRanges(whyNotSize: (range: Cidr) => string | undefined = () => undefined): ReturnType<typeof format> {
  const whyNot = (value: string): string | undefined =>
    whyNotCidr(value) ?? whyNotIPv6Range(value) ?? whyNotSize(parseCidr(value) as Cidr);
  return format((text) =>
    parseCidr(text)?.[0].kind() === "ipv6"
      ? "is IPv6 alone, which is not supported: for dual-stack, put an IPv4 range and a comma before it"
      : whyNotForEachFamily(text, whyNot),
  );
}

export const podSubnet = clusterRanges();
export const anySubnet = format((text) => whyNotForEachFamily(text, whyNotCidr));

// kubeadm's limits: at most 20 bits of addresses, and room for DNS at the tenth.
export const serviceSubnet = clusterRanges(([network, bits]) => {
  const [largest, smallest] = network.kind() === "ipv4" ? [12, 28] : [108, 124];
  if (bits >= largest && bits <= smallest) return undefined;
  return `is too ${bits < largest ? "large" : "small"}: use a /${largest} to a /${smallest}`;
});

/** The ranges at a path, or the default if it is absent. None if it is unknown or malformed. */
export function subnetsAt(args: unknown, path: string[], fallback?: string): Subnet[] {
  const given = valueAt(args, path);
  const text = given === undefined ? fallback : given;
  return (typeof text === "string" ? valuesOf(text) : []).flatMap((value) => {
    const cidr = parseCidr(value);
    return cidr ? { path, cidr, shown: given === undefined ? `${fallback} by default` : quoted(value) } : [];
  });
}

/** The addresses in a `nodeIP` or `host`. */
export function addressesIn(value: unknown): string[] {
  return typeof value === "string" ? valuesOf(value).filter(parseAddress) : [];
}

/** Finds ranges that overlap, and machines whose address lies among pods or Services. */
export function overlapProblems(component: unknown, inner: Subnet[]): Problem[] {
  const all = [...subnetsAt(component, ["nodeSubnet"]), ...inner];
  const ranges = all.flatMap((a, index) =>
    all
      .slice(index + 1)
      .filter((b) => overlap(a.cidr, b.cidr))
      .map((b) => ({ path: a.path, message: `(${a.shown}) overlaps ${describe(b)}: choose ranges that are apart` })),
  );
  const machines = entriesOf(valueAt(component, ["nodes"])).flatMap(([name, node]) => {
    // Beside a nodeIP or a nodeSubnet, host is only where SSH dials, which may be on another network altogether.
    const byHost = valueAt(node, ["nodeIP"]) === undefined && valueAt(component, ["nodeSubnet"]) === undefined;
    const field = byHost ? "host" : "nodeIP";
    const text = valueAt(node, [field]);
    const addresses = addressesIn(text).map((address) => parseAddress(address) as Address);
    const advice = `machines must lie outside that range${byHost ? "; if this is a NAT address, set nodeIP" : ""}`;
    return inner
      .filter((subnet) => addresses.some((address) => contains(subnet.cidr, address)))
      .map((subnet) => ({
        path: ["nodes", name, field],
        message: `is ${quoted(text as string)}, inside ${describe(subnet)}: ${advice}`,
      }));
  });
  return [...ranges, ...machines];
}

export function describe(subnet: Subnet): string {
  return `${pathText(subnet.path)} (${subnet.shown})`;
}

/** How many nodes a pod range has room for. */
export function nodeCapacity(pods: Subnet, nodeMask: number): number {
  return Math.floor(2 ** (nodeMask - pods.cidr[1]));
}

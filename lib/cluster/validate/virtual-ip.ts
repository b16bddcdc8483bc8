import * as z from "zod";
import { contains, parseAddress, splitEndpoint } from "../../validation/addresses";
import { format, port } from "../../validation/formats";
import type { Problem } from "../../validation/problems";
import { quoted } from "../../validation/problems";
import { entriesOf, valueAt } from "../../validation/values";
import type { Subnet } from "./networks";
import { addressesIn, describe } from "./networks";

/** Each of them asks the API every two seconds whether it is cordoned. */
export const MAX_NODES_WITH_VIRTUAL_IP = 100;

const UNUSABLE_RANGES = ["unspecified", "broadcast", "multicast", "loopback"];

const address = format((text) => {
  const parsed = parseAddress(text);
  if (text.includes("/")) return "has a prefix length: give the address alone";
  if (!parsed || text.includes(":")) return "is not an IPv4 address";
  return UNUSABLE_RANGES.includes(parsed.range()) ? "is not an address that a machine can have" : undefined;
});

export const virtualIP = z.strictObject({ address });
export const poolVirtualIP = virtualIP.extend({ port: port.optional() });

function whyTaken(args: unknown, text: string, subnets: Subnet[]): string | undefined {
  const parsed = parseAddress(text);
  const subnet = subnets.find((one) => parsed && contains(one.cidr, parsed));
  if (subnet) return `inside ${describe(subnet)}: choose an unused address on the machines' subnet`;
  const hasIt = ([, node]: [string, unknown]): boolean =>
    ["host", "nodeIP"].some((field) => addressesIn(valueAt(node, [field])).includes(text));
  const [node] = entriesOf(valueAt(args, ["nodes"])).find(hasIt) ?? [];
  if (node) return `the address of the node ${quoted(node)}: choose an unused one`;
  const endpoint = valueAt(args, ["controlPlaneEndpoint"]);
  if (typeof endpoint !== "string" || splitEndpoint(endpoint).host !== text) return undefined;
  return "as is controlPlaneEndpoint, which must work before any member does: leave controlPlaneEndpoint out, since nodes need none";
}

/** `subnets` are those of pods and Services. */
export function virtualIPProblems(args: unknown, subnets: Subnet[]): Problem[] {
  if (valueAt(args, ["virtualIP"]) === undefined) return [];
  const count = entriesOf(valueAt(args, ["nodes"])).length;
  if (count > MAX_NODES_WITH_VIRTUAL_IP) {
    const message = `is for up to ${MAX_NODES_WITH_VIRTUAL_IP} nodes, and there are ${count}: give it to a small pool of its own`;
    return [{ path: ["virtualIP"], message }];
  }
  const path = ["virtualIP", "address"];
  const text = valueAt(args, path);
  const reason = typeof text === "string" && whyTaken(args, text, subnets);
  return reason ? [{ path, message: `is ${quoted(text)}, ${reason}` }] : [];
}

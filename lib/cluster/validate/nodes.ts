import * as z from "zod";
import { parseAddress } from "../../validation/addresses";
import { format, host, line, mapOf } from "../../validation/formats";
import { whyNotNodeName } from "../../validation/node-name";
import type { Problem } from "../../validation/problems";
import { pathText, quoted } from "../../validation/problems";
import { entriesOf, valueAt } from "../../validation/values";
import { addressesIn, whyNotForEachFamily } from "./networks";
import { settingsFields } from "./settings";
import { sshPlace } from "./ssh";

function whyNotNodeAddress(text: string): string | undefined {
  const range = parseAddress(text)?.range();
  if (range === undefined) return "is not an IP address";
  const unusable = ["unspecified", "loopback", "multicast", "linkLocal", "broadcast"].includes(range);
  return unusable ? "is not an address at which other nodes can reach a machine" : undefined;
}

const nodeIP = format((text) => whyNotForEachFamily(text, whyNotNodeAddress));

const node = z
  .strictObject({ ...settingsFields, nodeIP, id: z.string(), providerID: line, offline: z.boolean() })
  .partial()
  .extend({ host });

export const nodes = mapOf(whyNotNodeName, node);

/** Finds one machine under two names. */
export function duplicateProblems(component: unknown): Problem[] {
  return [
    ...repeats(component, "host", "list each machine once", (entry) => sshPlace(component, entry)),
    ...[0, 1].flatMap((place) =>
      repeats(component, "nodeIP", "each node needs its own", (entry) =>
        parseAddress(addressesIn(valueAt(entry, ["nodeIP"]))[place])?.toString(),
      ),
    ),
    ...repeats(component, "providerID", "each node needs its own", (entry) =>
      machineID(valueAt(entry, ["providerID"])),
    ),
  ];
}

function repeats(
  component: unknown,
  field: string,
  advice: string,
  identify: (node: unknown) => string | undefined,
): Problem[] {
  const seen = new Map<string, string>();
  return entriesOf(valueAt(component, ["nodes"])).flatMap(([name, entry]) => {
    const identity = identify(entry);
    if (identity === undefined) return [];
    const first = seen.get(identity);
    if (first === undefined) {
      seen.set(identity, name);
      return [];
    }
    const value = quoted(valueAt(entry, [field]) as string);
    return [
      {
        path: ["nodes", name, field],
        message: `is ${value}, the same as ${pathText(["nodes", first, field])}: ${advice}`,
      },
    ];
  });
}

/** An AWS ID names the same machine with and without its zone. */
export function machineID(providerID: unknown): string | undefined {
  return typeof providerID === "string" ? providerID.replace(/^aws:\/\/\/(?:[^/]*\/)?(?=i-)/, "aws:///") : undefined;
}

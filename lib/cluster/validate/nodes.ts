import * as z from "zod";
import { isDnsName, parseAddress } from "../../validation/addresses";
import { format, host, line, mapOf } from "../../validation/formats";
import { type Problem, pathText, quoted, valueAt } from "../../validation/problems";
import { entriesOf } from "../../validation/plain-data";
import { settingsFields } from "./settings";

/** The kubelet copies a Node's name into the label kubernetes.io/hostname, and a label's value ends here. */
const MAX_NAME_LENGTH = 63;

function whyNotNodeName(name: string): string | undefined {
  if (name.length > MAX_NAME_LENGTH) return `is too long for a Node name: use at most ${MAX_NAME_LENGTH} characters`;
  if (isDnsName(name)) return undefined;
  const letters = name
    .normalize("NFKD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase();
  const parts = letters.split(".").map((part) => part.replace(/[^a-z0-9-]+/g, "-").replace(/^-+|-+$/g, ""));
  const spelling = parts.filter((part) => part !== "").join(".");
  const usable = isDnsName(spelling) && spelling.length <= MAX_NAME_LENGTH;
  return `is not a valid Node name: ${usable ? `write ${quoted(spelling)}` : "use lower-case letters, digits, dashes and dots"}`;
}

const nodeIP = format((text) => {
  const range = parseAddress(text)?.range();
  if (range === undefined) return "is not an IP address";
  const unusable = ["unspecified", "loopback", "multicast", "linkLocal", "broadcast"].includes(range);
  return unusable ? "is not an address at which other nodes can reach a machine" : undefined;
});

const node = z
  .strictObject({ ...settingsFields, nodeIP, id: z.string(), providerID: line, offline: z.boolean() })
  .partial()
  .extend({ host });

export const nodes = mapOf(whyNotNodeName, node);

/** Finds one machine under two names. */
export function duplicateProblems(group: unknown): Problem[] {
  return [
    ...repeats(group, "host", "list each machine once", (entry) => sshTarget(group, entry)),
    ...repeats(group, "nodeIP", "each node needs its own", (entry) =>
      parseAddress(valueAt(entry, ["nodeIP"]))?.toString(),
    ),
    ...repeats(group, "providerID", "each node needs its own", (entry) => machineID(valueAt(entry, ["providerID"]))),
  ];
}

function repeats(
  group: unknown,
  field: string,
  advice: string,
  identify: (node: unknown) => string | undefined,
): Problem[] {
  const seen = new Map<string, string>();
  return entriesOf(valueAt(group, ["nodes"])).flatMap(([name, entry]) => {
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

/** Where SSH ends up: equal hosts are different machines on different ports, or behind different bastions. */
function sshTarget(group: unknown, entry: unknown): string | undefined {
  const setting = (...path: string[]): unknown => valueAt(entry, ["ssh", ...path]) ?? valueAt(group, ["ssh", ...path]);
  const hosts = [valueAt(entry, ["host"]), setting("proxy", "host") ?? ""];
  const ports = [setting("port") ?? 22, setting("proxy", "port") ?? 22];
  if (!hosts.every((name) => typeof name === "string") || !ports.every((port) => typeof port === "number"))
    return undefined;
  const spelled = hosts.map((name) => parseAddress(name)?.toString() ?? name.toLowerCase().replace(/\.$/, ""));
  return JSON.stringify([spelled, ports]);
}

/** An AWS ID names the same machine with and without its zone. */
function machineID(providerID: unknown): string | undefined {
  return typeof providerID === "string" ? providerID.replace(/^aws:\/\/\/(?:[^/]*\/)?(?=i-)/, "aws:///") : undefined;
}

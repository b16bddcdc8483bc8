import { parseAddress } from "../validation/addresses";
import { isMap } from "../validation/values";

/** A name that depends on the host alone, so that the order of a list means nothing. */
function nameFor(host: string): string {
  return parseAddress(host)
    ? `node-${host.toLowerCase().replace(/[.:]/g, "-").replace(/-$/, "-0")}`
    : host.toLowerCase().replace(/\.$/, "");
}

/**
 * `nodes` from a config value: hosts between commas or blanks, a list of hosts, or a map from Node names to hosts or to
 * whole nodes. What is inside a map is left for the component to check.
 */
export function nodesFrom(key: string, value: string): Record<string, unknown> {
  const text = value.trim();
  let given: unknown;
  try {
    given = /^[[{]/.test(text) ? JSON.parse(text) : text.split(/[\s,]+/).filter(Boolean);
  } catch {
    throw new Error(
      `The config value ${key} is not JSON. Give hosts with commas between them, as in 192.0.2.11,192.0.2.12.`,
    );
  }
  if (isMap(given)) {
    return Object.fromEntries(
      Object.entries(given).map(([name, node]) => [name, typeof node === "string" ? { host: node } : node]),
    );
  }
  const nodes = new Map<string, unknown>();
  for (const item of given as unknown[]) {
    if (typeof item !== "string")
      throw new Error(
        `The config value ${key} lists something that is not a host. To give more than hosts, use a map by Node name.`,
      );
    const host = item.trim();
    if (nodes.has(nameFor(host))) throw new Error(`The config value ${key} lists ${host} twice.`);
    nodes.set(nameFor(host), { host });
  }
  return Object.fromEntries(nodes);
}

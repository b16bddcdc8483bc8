import { isResource } from "../pulumi/internals/marks";
import type { Problem } from "./problems";
import { typeName } from "./problems";
import { isMap, UNKNOWN } from "./values";

const MAX_DEPTH = 64;

/**
 * Finds what cannot travel to a machine as it is, in any argument.
 * In the copy that it returns those values are UNKNOWN, so that later checks say no more about them.
 */
export function plainData(args: unknown): { data: unknown; problems: Problem[] } {
  const problems: Problem[] = [];
  const visit = (value: unknown, path: Problem["path"]): unknown => {
    const message = path.length > MAX_DEPTH ? `is nested more than ${MAX_DEPTH} levels deep` : whyNotData(value);
    if (message) {
      problems.push({ path, message });
      return UNKNOWN;
    }
    if (Array.isArray(value)) return Array.from(value, (item, index) => visit(item, [...path, index]));
    if (!isMap(value)) return value;
    const entries: [string, unknown][] = [];
    for (const [key, item] of Object.entries(value)) {
      const badKey = key === "__proto__" ? "is a key that Pulumi drops: use another" : whyNotText(key);
      if (badKey) problems.push({ path: [...path, key], message: badKey });
      else if (item !== undefined) entries.push([key, visit(item, [...path, key])]);
    }
    return Object.fromEntries(entries);
  };
  return { data: visit(args, []), problems };
}

function whyNotData(value: unknown): string | undefined {
  if (typeof value === "string") return whyNotText(value);
  if (typeof value === "number") return Number.isFinite(value) ? undefined : `is ${value}: give a finite number`;
  if (isMap(value)) {
    if (!isResource(value)) return undefined;
    return "is a whole resource: give one of its outputs, such as controlPlane.cluster or myRegistry.registry";
  }
  if (value == null || value === UNKNOWN || typeof value === "boolean" || Array.isArray(value)) return undefined;
  return `is ${typeName(value)}: give only strings, numbers, booleans, lists and plain objects`;
}

function whyNotText(text: string): string | undefined {
  if (text.includes("\0")) return "contains a NUL character: give text, and read files as the encoding they have";
  if (/\p{Surrogate}/u.test(text)) return "contains half of a surrogate pair, which UTF-8 cannot hold";
  if (text.includes("Calling [toString] on an [Output<T>]")) {
    return "was built from an Output with + or a template: use pulumi.interpolate";
  }
  return undefined;
}

/** The message for an argument that is pending where it must not be. */
export const NOT_PLAIN = "decides which resources exist, so it must be a plain value, not an Output or a promise";

// Arguments as plain data, parts of which a preview may not know.

/** Stands for a value that a preview does not know yet. */
export const UNKNOWN: unique symbol = Symbol("unknown");

/** Whether a value is an object of keys and values, and not a list, a Map, a Buffer or the like. */
export function isMap(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** What lies at a path: UNKNOWN under an UNKNOWN, and undefined where the path leads nowhere. */
export function valueAt(value: unknown, path: (string | number)[]): unknown {
  let here = value;
  for (const step of path) {
    if (here === UNKNOWN) return UNKNOWN;
    if (typeof here !== "object" || here === null || !Object.hasOwn(here, step)) return undefined;
    here = (here as Record<string | number, unknown>)[step];
  }
  return here;
}

/** The entries of a map, or none if the value is unknown or no map. */
export function entriesOf(value: unknown): [string, unknown][] {
  return isMap(value) ? Object.entries(value) : [];
}

/** The items of a list, or none if the value is unknown or no list. */
export function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/**
 * A copy of `base` with `over` laid on it. Maps merge at every depth; lists, null and all else replace.
 * An undefined value is absent. The result shares nothing with either argument.
 */
export function merge<T = Record<string, unknown>>(base: T, over: unknown): T {
  const top = over === undefined ? base : over;
  if (Array.isArray(top)) return top.map((item) => merge(undefined, item)) as T;
  if (!isMap(top)) return top as T;
  // A Map and Object.fromEntries treat __proto__ as any other key.
  const merged = new Map<string, unknown>();
  for (const layer of [base, over]) {
    for (const [key, value] of isMap(layer) ? Object.entries(layer) : []) {
      if (value !== undefined) merged.set(key, merge(merged.get(key), value));
    }
  }
  return Object.fromEntries(merged) as T;
}

/** Whether a preview lacks any part of a value. */
export const hasUnknown = (value: unknown): boolean =>
  value === UNKNOWN || (typeof value === "object" && value !== null && Object.values(value).some(hasUnknown));

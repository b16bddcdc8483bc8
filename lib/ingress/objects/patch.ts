import { isMap } from "../../validation/values";

/**
 * `base` with `patch` laid over it, much as kubectl's strategic merge does it: maps merge, null removes a field,
 * lists of named items merge by name (mounts by path), and any other list is replaced.
 * Whatever the patch does not mention is kept as the same object, unread.
 */
export function patched<T>(base: T, patch: unknown): T {
  if (Array.isArray(patch)) return (Array.isArray(base) ? mergedList(base, patch) : patch) as T;
  if (!isMap(patch)) return patch as T;
  const merged = new Map(isMap(base) ? Object.entries(base) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else if (value !== undefined) merged.set(key, patched(merged.get(key), value));
  }
  return Object.fromEntries(merged) as T;
}

function mergedList(base: unknown[], patch: unknown[]): unknown[] {
  if (patch.length === 0 || [...base, ...patch].some((item) => keyOf(item) === undefined)) return patch;
  const items = new Map(base.map((item) => [keyOf(item), item]));
  for (const item of patch) items.set(keyOf(item), patched(items.get(keyOf(item)), item));
  return [...items.values()];
}

function keyOf(item: unknown): unknown {
  return isMap(item) ? (item.mountPath ?? item.name) : undefined;
}

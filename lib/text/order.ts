import { isMap } from "../validation/values";

/** A copy with its keys in order, so that their order in a user's program makes no diff. */
export function sortedByKey<T>(record: Record<string, T>): Record<string, T> {
  return Object.fromEntries(Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** JSON with the keys of every object in order. */
export function orderedJson(value: unknown): string {
  return JSON.stringify(value, (_key, item) => (isMap(item) ? sortedByKey(item) : item));
}

export function mapValues<T, R>(record: Record<string, T>, map: (value: T) => R): Record<string, R> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));
}

export function mapEntries<T, R>(record: Record<string, T>, map: (key: string, value: T) => R): Record<string, R> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(key, value)]));
}

// Sorts every key of the files into one of three kinds: mapped, only a default, or left out for a reason.

import { isDeepStrictEqual } from "node:util";
import { pathText } from "../../../validation/problems";
import { entriesOf } from "../../../validation/values";
import { type Fate, isBlank, type Path, type Source } from "./entry";

/**
 * What is known of the keys that a tool's mapping does not read. A pattern is a dotted path without list indexes, in
 * which * stands for any part of one key.
 */
export interface OtherKeys {
  /** For each pattern, the tool's default, or a test of the value. */
  defaults: Record<string, string | number | boolean | RegExp>;
  /** Patterns with blanks between them, and the reason with what to do instead. The first that fits counts. */
  reasons: [patterns: string, why: string][];
}

export interface LeftOut {
  keys: string[];
  why: string;
}

export interface Account {
  mapped: string[];
  defaults: string[];
  leftOut: LeftOut[];
}

const UNKNOWN_KEY =
  "The import has no mapping for this. If it still matters, look for an argument in the package's docs/reference.";

interface Row {
  path: Path;
  fate: Fate;
}

function matcher(pattern: string): (keys: string[]) => boolean {
  const parts = pattern.split(".").map((part) => new RegExp(`^${part.replaceAll("*", ".*")}$`));
  return (keys) => keys.length >= parts.length && parts.every((part, index) => part.test(keys[index] as string));
}

function judgeOf({ defaults, reasons }: OtherKeys): (path: Path, value: unknown) => Fate {
  const usual = Object.entries(defaults).map(([pattern, value]) => ({ covers: matcher(pattern), value }));
  const known = reasons.flatMap(([patterns, why]) =>
    patterns.split(/\s+/).map((one) => ({ covers: matcher(one), why })),
  );
  return (path, given) => {
    if (isBlank(given) || typeof given === "object") return { kind: "default" };
    const [keys, text] = [path.filter((step) => typeof step === "string"), String(given)];
    const isUsual = usual.some(
      ({ covers, value }) => covers(keys) && (value instanceof RegExp ? value.test(text) : String(value) === text),
    );
    if (isUsual) return { kind: "default" };
    return { kind: "left", why: known.find(({ covers }) => covers(keys))?.why ?? UNKNOWN_KEY };
  };
}

/** A section in which all that is set is left out for one reason is named once, and so is a list of plain values. */
function summed(path: Path, value: unknown, rows: Row[]): Row[] {
  const [first, ...others] = rows.filter(({ fate }) => fate.kind !== "default");
  const isPlainList = Array.isArray(value) && value.every((item) => typeof item !== "object");
  if (!first) return isPlainList ? [{ path, fate: { kind: "default" } }] : rows;
  const isOne = isPlainList || (path.length > 0 && first.fate.kind === "left" && others.length > 0);
  return isOne && others.every(({ fate }) => isDeepStrictEqual(fate, first.fate)) ? [{ path, fate: first.fate }] : rows;
}

export function accountFor(sources: Source[], otherKeys: OtherKeys): Account {
  const judge = judgeOf(otherKeys);
  const rowsOf = (source: Source, value: unknown, path: Path): Row[] => {
    const fate = source.fates.get(JSON.stringify(path));
    if (fate) return [{ path, fate }];
    const children: [string | number, unknown][] = Array.isArray(value) ? [...value.entries()] : entriesOf(value);
    if (children.length === 0) return path.length > 0 ? [{ path, fate: judge(path, value) }] : [];
    return summed(
      path,
      value,
      children.flatMap(([key, child]) => rowsOf(source, child, [...path, key])),
    );
  };
  const keys = { mapped: new Set<string>(), default: new Set<string>() };
  const left = new Map<string, Set<string>>();
  for (const { path, fate } of sources.flatMap((source) => rowsOf(source, source.value, []))) {
    if (fate.kind === "left") left.set(fate.why, (left.get(fate.why) ?? new Set()).add(pathText(path)));
    else keys[fate.kind].add(pathText(path));
  }
  const leftOut = [...left].map(([why, keys]) => ({ keys: [...keys], why }));
  return { mapped: [...keys.mapped], defaults: [...keys.default], leftOut };
}

// The form of the tables in this folder, which say what the package sets or relies on. docs/owned-settings.md shows them.

import type { Problem } from "../../../validation/problems";
import { quoted } from "../../../validation/problems";
import { itemsOf, UNKNOWN, valueAt } from "../../../validation/values";

export interface Rule {
  /** Flags, or the dotted paths of fields. */
  names: string[];
  /** Whether a value can work, given the component's arguments. Without this, none can. */
  works?: (value: string, args: unknown) => boolean;
  /** Continues `is "VALUE", ` and ends in what to do instead. */
  otherwise: string;
}

/** Go's flags take all of these for false. */
export const isFalse = (value: string): boolean => /^(0|f|false)$/i.test(value);
export const only =
  (...allowed: string[]) =>
  (value: string): boolean =>
    allowed.includes(value.replace(/(?<=.)\/+$/, ""));

/** True also where a preview does not know the argument yet. */
export function argumentMayBe(args: unknown, path: string[], test: (value: unknown) => boolean): boolean {
  const value = valueAt(args, path);
  return value === UNKNOWN || test(value);
}

export interface GivenFlag {
  index: number;
  name: string;
  value: unknown;
}

/** Kubernetes reads an underscore in a flag's name as a dash. */
export function flagsIn(list: unknown): GivenFlag[] {
  return itemsOf(list).flatMap((flag, index) => {
    const name = valueAt(flag, ["name"]);
    return typeof name === "string"
      ? [{ index, name: name.replaceAll("_", "-"), value: valueAt(flag, ["value"]) }]
      : [];
  });
}

function breach(rule: Rule, value: unknown, args: unknown): string | undefined {
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "boolean") return undefined;
  return rule.works?.(String(value), args) ? undefined : `${quoted(value)}, ${rule.otherwise}`;
}

export function flagProblems(list: unknown, rules: Rule[], args: unknown): Problem[] {
  return flagsIn(list).flatMap(({ index, name, value }) => {
    const rule = rules.find(({ names }) => names.includes(name));
    if (rule && !rule.works) return [{ path: [index, "name"], message: `is ${quoted(name)}, ${rule.otherwise}` }];
    const why = rule && breach(rule, value, args);
    return why ? [{ path: [index], message: `sets ${name} to ${why}` }] : [];
  });
}

export function fieldProblems(document: unknown, rules: Rule[], args: unknown): Problem[] {
  return rules.flatMap((rule) =>
    rule.names.flatMap((name) => {
      const path = name.split(".");
      const why = breach(rule, valueAt(document, path), args);
      return why ? [{ path, message: `is ${why}` }] : [];
    }),
  );
}

// Differences between what runs and what is wanted, each worded as the edit to the program that would end it.

import { isDeepStrictEqual } from "node:util";
import { pathText } from "../../validation/problems";
import { isSensitiveKey } from "../../validation/sensitive-keys";
import { isMap, valueAt } from "../../validation/values";

export interface Flag {
  name: string;
  value: string;
}

function valueInWords(key: string, value: unknown): string {
  return isSensitiveKey(key) ? "its present value" : JSON.stringify(value);
}

export function set(argument: string, value: unknown): string {
  return `set ${argument} to ${valueInWords(argument.split(".").at(-1) as string, value)}`;
}

/** Reads `--name=value`, `--name value` and a bare `--name`. */
export function flagsOf(words: string[]): Flag[] {
  return words.flatMap((word, index) => {
    const [, name, value] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const next = words[index + 1];
    return name ? [{ name, value: value ?? (next && !next.startsWith("-") ? next : "true") }] : [];
  });
}

export function flagDifferences(argument: string, live: Flag[], wanted: Flag[]): string[] {
  return live
    .filter(({ name, value }) => !wanted.some((flag) => flag.name === name && flag.value === value))
    .map(({ name, value }) => `add { name: "${name}", value: ${valueInWords(name, value)} } to ${argument}`);
}

export interface Settings {
  live: unknown;
  wanted: unknown;
  defaults: unknown;
  /** Keys, at any depth, that are passed over. */
  except: string[];
  /** Keys that count even where the live value is the default. */
  always?: string[];
}

/** The live settings that somebody chose, and that the program would lose. */
export function settingDifferences(argument: string[], settings: Settings, path: string[] = []): string[] {
  const [live, wanted, usual] = [settings.live, settings.wanted, settings.defaults].map((all) => valueAt(all, path));
  const key = path.at(-1) ?? "";
  if (settings.except.includes(key) || live === null || live === undefined) return [];
  if (isMap(live))
    return Object.keys(live).flatMap((child) => settingDifferences(argument, settings, [...path, child]));
  // A default that is left out is Go's zero value. One that is null is not, and 0 is then somebody's choice.
  const zero = [false, "", 0].find((one) => one === live) ?? [];
  const isUsual = isDeepStrictEqual(live, usual === undefined ? zero : usual);
  if (isDeepStrictEqual(live, wanted) || (isUsual && !settings.always?.includes(key))) return [];
  return [set(pathText([...argument, ...path]), live)];
}

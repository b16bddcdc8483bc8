// The settings that somebody chose, by the same test with which an adoption compares them.

import { isDeepStrictEqual } from "node:util";
import { parseAllDocuments } from "yaml";
import { type Settings, settingDifferences } from "../../../cluster/adoption/differences";
import { entriesOf, isMap, valueAt } from "../../../validation/values";
import type { Args } from "../draft";

/** The part of `live` that an adoption would ask for, if the program had only `wanted`. */
export function chosenSettings(settings: Settings, path: string[] = []): Args {
  const chosen = entriesOf(valueAt(settings.live, path)).flatMap(([key, value]) => {
    if (settingDifferences([], settings, [...path, key]).length === 0) return [];
    return [[key, isMap(value) ? chosenSettings(settings, [...path, key]) : value]];
  });
  return Object.fromEntries(chosen);
}

/** For a file that has only what was set, so that `false` is a choice too. */
export function changedFrom(defaults: unknown, live: unknown): Args {
  const changed = entriesOf(live).flatMap(([key, value]) => {
    const usual = valueAt(defaults, [key]);
    if (value === null || isDeepStrictEqual(value, usual)) return [];
    return [[key, isMap(value) ? changedFrom(usual, value) : value]];
  });
  return Object.fromEntries(changed);
}

/** One of the documents that `kubeadm config print init-defaults` prints. */
export function defaultsOf(printed: string | undefined, kind: string): unknown {
  const documents = [...parseAllDocuments(printed ?? "")].map((document) => document.toJS());
  return documents.find((document) => document?.kind === kind);
}

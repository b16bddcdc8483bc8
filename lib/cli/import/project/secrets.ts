// Takes every secret out of the arguments, and puts a key of the stack's config in its place.

import { pathText } from "../../../validation/problems";
import { isSensitiveKey } from "../../../validation/sensitive-keys";
import { isMap } from "../../../validation/values";
import type { Path } from "../files/entry";
import { camelCase, freeName, Lookup } from "../lookup";

const SECRET_NAME = /(pass(wd|phrase)?|secret[-_]?key|api[-_]?key|access[-_]?key([-_]?id)?|credentials?)$/i;
const SECRET_TEXT = /PRIVATE KEY|:\/\/\S*@|\b(password|secret|token)=|\b(Bearer|Basic) \S{8}/i;

function isSecret(key: string, text: string): boolean {
  const isSwitch = /^(true|false|)$/.test(text) && !/password$/i.test(key);
  return SECRET_TEXT.test(text) || (!isSwitch && (isSensitiveKey(key) || SECRET_NAME.test(key)));
}

/** Returns a function that hides the secrets in one set of arguments. Equal secrets share a key, across calls too. */
export function secretHider(): <T>(args: T, owner: string) => T {
  const lookups = new Map<string, Lookup>();
  const taken = new Set(["ageKey", "kubernetesVersion"]);
  const lookupOf = (text: string, key: string, path: Path, owner: string): Lookup => {
    const section = path.findLast((step) => ["ssh", "proxy", "httpProxy"].includes(String(step)));
    const name = camelCase(`${section ?? (path[0] === "basic" ? "registry" : "")} ${key}`).slice(0, 60) || "secret";
    const lookup = lookups.get(text) ?? new Lookup("secret", freeName(name, taken), `${pathText(path)} of ${owner}`);
    lookups.set(text, lookup);
    return lookup;
  };
  const hide = (value: unknown, key: string, path: Path, owner: string): unknown => {
    if (typeof value === "string") return isSecret(key, value) ? lookupOf(value, key, path, owner) : value;
    if (Array.isArray(value)) return value.map((item, index) => hide(item, key, [...path, index], owner));
    if (!isMap(value)) return value;
    // A flag's value goes by the flag's name.
    const nameOf = (child: string): string =>
      child === "value" && typeof value.name === "string" ? value.name : child;
    return Object.fromEntries(
      Object.entries(value).map(([child, one]) => [child, hide(one, nameOf(child), [...path, child], owner)]),
    );
  };
  return <T>(args: T, owner: string) => hide(args, "", [], owner) as T;
}

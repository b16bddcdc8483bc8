// Ansible's INI inventories. They only look like INI: a host's line is a name and shell-like words, so INI libraries misread them.

import { parseDocument } from "yaml";
import { unreadable } from "../files/read";
import { wordsOf } from "../files/words";
import { Inventory } from "./inventory";

const SECTION = /^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:[#;].*)?$/;

export function isIni(text: string): boolean {
  return (
    /^[ \t]*\[(all|etcd|kube[\w-]+|k8s[\w-]+)(:\w+)?\][ \t]*([#;].*)?$/m.test(text) && !/^[\w-]+:(\s|$)/m.test(text)
  );
}

/** Ansible reads a value as a Python literal if it can. Those of lists and maps are YAML too. */
function literal(text: string): unknown {
  if (/^(["']).*\1$/.test(text)) return text.slice(1, -1);
  if (!/^(\[|\{(?![{%]))/.test(text) || /[*&]/.test(text)) return text;
  const document = parseDocument(text, { logLevel: "error" });
  return document.errors.length > 0 ? text : document.toJS();
}

export function parseIni(file: string, text: string): Inventory {
  const inventory = new Inventory(file);
  let [group, kind] = ["ungrouped", "hosts"];
  for (const [index, line] of text
    .split("\n")
    .map((line) => line.trim())
    .entries()) {
    const wrong = (why: string): Error => unreadable(file, why, index + 1);
    const pairOf = (pair: string): [string, unknown] => {
      const at = pair.indexOf("=");
      if (at > 0) return [pair.slice(0, at).trim(), literal(pair.slice(at + 1).trim())];
      throw wrong("has a variable that is not written as name=value. A value with blanks needs quotes");
    };
    if (line === "" || /^[#;]/.test(line)) continue;
    const section = SECTION.exec(line);
    if (section) {
      [group, kind] = [section[1] as string, section[2] ?? "hosts"];
      if (!["hosts", "vars", "children"].includes(kind)) throw wrong("has a section that is not :vars or :children");
      inventory.group(group);
    } else if (/^\[[^\]]*\]?$/.test(line)) {
      throw wrong("has a section's name with a blank in it, or without its closing bracket");
    } else if (/^\{[{%]/.test(line)) {
      throw wrong("is part of a template, so give the file that is made from it");
    } else if (kind === "vars") {
      inventory.group(group).vars.set(...pairOf(line));
    } else {
      const [name, ...pairs] = wordsOf(line) ?? [];
      if (name === undefined) throw wrong("has a quote that is not closed");
      if (kind === "hosts") inventory.addHosts(group, name, Object.fromEntries(pairs.map(pairOf)));
      else if (pairs.length > 0) throw wrong("has more than a group's name, under :children");
      else inventory.group(group).children.add(name);
    }
  }
  return inventory;
}

// The variables of an inventory and of the group_vars and host_vars beside it, in Ansible's order of precedence.

import { readdirSync, statSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { isMap } from "../../../validation/values";
import { Entry, type Source } from "../files/entry";
import { parseYaml, readText, unreadable } from "../files/read";
import type { Inventory } from "./inventory";

const EXTENSIONS = ["", ".yml", ".yaml", ".json"];
const MAX_FILES = 10_000;
const MAX_EXPANSION = 4096;

/** Kubespray still takes its groups' old names, and makes k8s_cluster itself. */
const IMPLIED: Record<string, string[]> = {
  kube_control_plane: ["kube-master"],
  kube_node: ["kube-node"],
  k8s_cluster: ["kube_control_plane", "kube_node", "calico_rr"],
};

interface Layer {
  hosts: Set<string>;
  vars: Entry;
}

export class Variables {
  private readonly asked = new Set<string>();
  private readonly used = new Map<Source, Set<string>>();
  private readonly layersByHost = new Map<string, Entry[]>();

  /** Later layers win. */
  constructor(
    readonly inventory: Inventory,
    private readonly layers: Layer[],
  ) {
    for (const { hosts, vars } of layers) {
      for (const host of hosts) this.layersByHost.set(host, [vars, ...(this.layersByHost.get(host) ?? [])]);
    }
  }

  /** The first of these names that the host has. */
  of(host: string, ...names: string[]): Entry {
    for (const name of names) this.asked.add(name);
    const [entry] = names.flatMap((name) => this.find(host, name) ?? []);
    if (!entry) return Entry.of(this.inventory.file, undefined);
    this.used.set(entry.source, (this.used.get(entry.source) ?? new Set()).add(String(entry.path[0])));
    return new Entry(this.expand(host, entry.value, 0), entry.source, entry.path);
  }

  /** Marks what the mapping asked for and found elsewhere, and returns all that was read. */
  finish(): Source[] {
    for (const { vars } of this.layers) {
      for (const [name, entry] of vars.entries()) {
        if (!this.asked.has(name) || this.used.get(vars.source)?.has(name)) continue;
        entry.leave(
          "One of the places that set this is overridden, or is for other hosts. Check the value in the program.",
        );
      }
    }
    return this.layers.map(({ vars }) => vars.source);
  }

  private find(host: string, name: string): Entry | undefined {
    return this.layersByHost
      .get(host)
      ?.map((vars) => vars.at(name))
      .find(({ value }) => value !== undefined);
  }

  /** Fills in plain references to other variables. Any other Jinja stays, and `Entry` then leaves the value out. */
  private expand(host: string, value: unknown, depth: number): unknown {
    if (Array.isArray(value)) return value.map((item) => this.expand(host, item, depth));
    if (isMap(value))
      return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, this.expand(host, one, depth)]));
    if (typeof value !== "string") return value;
    let text = value;
    for (; depth < 8 && text.includes("{{") && text.length < MAX_EXPANSION; depth++) {
      text = text.replace(/\{\{ *(\w+) *\}\}/g, (reference, name) => {
        const entry = this.find(host, name);
        const found = name === "inventory_hostname" ? host : entry?.value;
        // A secret must not reach the program by way of another variable.
        if (found === undefined || typeof found === "object" || /pass|secret|token|vault/i.test(name)) return reference;
        entry?.take();
        return String(found).length > MAX_EXPANSION ? reference : String(found);
      });
    }
    return text;
  }
}

/** The files that Ansible would read under group_vars or host_vars, by the group or host that they are for. */
function filesUnder(folder: string): Map<string, string[]> {
  const found = new Map<string, string[]>();
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return found;
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  if (paths.length > MAX_FILES) throw unreadable(folder, `holds more than the limit of ${MAX_FILES} files`);
  for (const path of paths) {
    const [first = "", ...inner] = path.split("/");
    const isRead = !/(^|\/)\.|~$/.test(path) && (inner.length === 0 || EXTENSIONS.includes(extname(path)));
    if (!isRead || !statSync(join(folder, path), { throwIfNoEntry: false })?.isFile()) continue;
    const name = inner.length > 0 ? first : first.replace(/\.(ya?ml|json)$/, "");
    found.set(name, [...(found.get(name) ?? []), join(folder, path)]);
  }
  return found;
}

async function readLayers(files: string[], hosts: Set<string>, notes: string[]): Promise<Layer[]> {
  const layers: Layer[] = [];
  for (const file of files) {
    const text = await readText(file);
    if (text.startsWith("$ANSIBLE_VAULT")) {
      notes.push(`${file} is encrypted and was not read. If it has more than passwords, decrypt it and import again.`);
      continue;
    }
    for (const vars of parseYaml(file, text, notes)) {
      if (!isMap(vars)) throw unreadable(file, "is not a map of variables");
      layers.push({ hosts, vars: Entry.of(file, vars) });
    }
  }
  return layers;
}

export async function readVariables(file: string, inventory: Inventory, notes: string[]): Promise<Variables> {
  for (const [name, children] of Object.entries(IMPLIED))
    for (const child of children) inventory.group(name).children.add(child);
  const groups = inventory.groupsInOrder().map((name) => {
    return { name, hosts: name === "all" ? new Set(inventory.hosts.keys()) : inventory.hostsOf(name) };
  });
  const hosts = [...inventory.hosts.keys()].map((name) => ({ name, hosts: new Set([name]) }));
  const layers: Layer[] = [];
  const levels = [
    { owners: groups, folder: "group_vars", varsOf: (name: string) => Object.fromEntries(inventory.group(name).vars) },
    { owners: hosts, folder: "host_vars", varsOf: (name: string) => inventory.hosts.get(name) },
  ];
  for (const { owners, folder, varsOf } of levels) {
    layers.push(...owners.map(({ name, hosts }) => ({ hosts, vars: Entry.of(file, varsOf(name)) })));
    const files = filesUnder(join(dirname(file), folder));
    for (const { name, hosts } of owners) {
      layers.push(...(await readLayers(files.get(name) ?? [], hosts, notes)));
      files.delete(name);
    }
    for (const name of files.keys())
      notes.push(`${folder}/${name} was not read, since nothing in the inventory has that name.`);
  }
  return new Variables(inventory, layers);
}

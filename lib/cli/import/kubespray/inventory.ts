// An Ansible inventory's groups and hosts, and its YAML form. ini.ts reads the other form.

import { entriesOf, isMap } from "../../../validation/values";
import { unreadable } from "../files/read";

const MAX_HOSTS = 5000;
const MAX_GROUPS = 5000;
const MAX_MENTIONS = 100_000;

type Vars = Record<string, unknown>;

export interface Group {
  hosts: Set<string>;
  children: Set<string>;
  vars: Map<string, unknown>;
}

export class Inventory {
  readonly groups = new Map<string, Group>();
  /** The variables that the inventory itself gives each host. */
  readonly hosts = new Map<string, Vars>();
  private mentions = 0;

  constructor(readonly file: string) {}

  group(name: string): Group {
    const group = this.groups.get(name) ?? { hosts: new Set(), children: new Set(), vars: new Map() };
    this.groups.set(name, group);
    if (this.groups.size > MAX_GROUPS) throw unreadable(this.file, `has more than the limit of ${MAX_GROUPS} groups`);
    return group;
  }

  /** A pattern may end in a port, and hold ranges such as node[01:20]. */
  addHosts(group: string, pattern: string, vars: Vars): void {
    const [, names = pattern, port] = /^((?:[^:[\]]|\[[^\]]*\])+):(\d+)$/.exec(pattern) ?? [];
    for (const name of this.expand(names)) {
      this.group(group).hosts.add(name);
      this.hosts.set(name, { ...(port && { ansible_port: port }), ...this.hosts.get(name), ...vars });
      if (this.hosts.size > MAX_HOSTS) throw this.tooMany();
      if (++this.mentions > MAX_MENTIONS)
        throw unreadable(this.file, `names hosts more than the limit of ${MAX_MENTIONS} times`);
    }
  }

  /** The hosts in these groups and in their children. */
  hostsOf(...names: string[]): Set<string> {
    const reached = new Set(names);
    for (const name of reached) for (const child of this.groups.get(name)?.children ?? []) reached.add(child);
    return new Set([...reached].flatMap((name) => [...(this.groups.get(name)?.hosts ?? [])]));
  }

  /** The groups in the order in which their variables apply: parents before children, and otherwise by name. */
  groupsInOrder(): string[] {
    const depths = new Map<string, number>();
    const descend = (name: string, depth: number): void => {
      if (depth > this.groups.size) throw unreadable(this.file, "has groups that are each other's children");
      if ((depths.get(name) ?? -1) >= depth) return;
      depths.set(name, depth);
      for (const child of this.group(name).children) descend(child, depth + 1);
    };
    descend("all", 0);
    for (const name of this.groups.keys()) if (name !== "all") descend(name, 1);
    return [...depths].sort(([a, deep], [b, deeper]) => deep - deeper || (a < b ? -1 : 1)).map(([name]) => name);
  }

  private expand(pattern: string): string[] {
    const [, before, from = "", to = "", step = "1", after = ""] =
      /^([^[]*)\[(\d+|[a-z]):(\d+|[a-z])(?::([1-9]\d*))?\](.*)$/i.exec(pattern) ?? [];
    if (before === undefined) return [pattern];
    const isNumeric = /\d/.test(from);
    const [first, last] = [from, to].map((end) => (isNumeric ? Number(end) : end.charCodeAt(0))) as [number, number];
    const length = Math.floor((last - first) / Number(step)) + 1;
    if (!(length > 0)) throw unreadable(this.file, "has a range of hosts that ends before it starts");
    const endings = this.expand(after);
    if (length * endings.length > MAX_HOSTS) throw this.tooMany();
    return Array.from({ length }, (_, index) => first + index * Number(step))
      .map((at) => (isNumeric ? String(at).padStart(from.length, "0") : String.fromCharCode(at)))
      .flatMap((middle) => endings.map((ending) => before + middle + ending));
  }

  private tooMany(): Error {
    return unreadable(this.file, `has more than the limit of ${MAX_HOSTS} hosts`);
  }
}

export function isYamlInventory(document: unknown): boolean {
  return entriesOf(document).some(([, group]) => isMap(group) && ("hosts" in group || "children" in group));
}

export function parseYamlInventory(file: string, document: unknown): Inventory {
  const inventory = new Inventory(file);
  const addGroup = (name: string, body: unknown): void => {
    const group = inventory.group(name);
    const mapOf = (value: unknown, what: string): Vars => {
      if (isMap(value) || value === null || value === undefined) return value ?? {};
      throw unreadable(file, `must have a map for ${what} in the group ${JSON.stringify(name)}`);
    };
    const { hosts, children, vars, ...others } = mapOf(body, "hosts, children and vars");
    const [other] = Object.keys(others);
    if (other !== undefined) {
      const where = `${JSON.stringify(other)} in the group ${JSON.stringify(name)}`;
      throw unreadable(file, `has ${where}, where only hosts, children and vars belong: check its indentation`);
    }
    // Ansible takes one name for a map with that key.
    const named = (value: unknown): unknown => (typeof value === "string" ? { [value]: null } : value);
    for (const [key, value] of entriesOf(mapOf(vars, "vars"))) group.vars.set(key, value);
    for (const [host, own] of entriesOf(mapOf(named(hosts), "hosts")))
      inventory.addHosts(name, host, mapOf(own, "each host"));
    for (const [child, childBody] of entriesOf(mapOf(named(children), "children"))) {
      group.children.add(child);
      addGroup(child, childBody);
    }
  };
  for (const [name, body] of entriesOf(document)) addGroup(name, body);
  return inventory;
}

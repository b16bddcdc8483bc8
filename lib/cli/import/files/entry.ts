// A place in another tool's file. Reading its value notes that it was mapped, so that account.ts can list all the rest.

import { dirname, resolve } from "node:path";
import { entriesOf, isMap, valueAt } from "../../../validation/values";
import { Lookup } from "../lookup";

export type Path = (string | number)[];
export type Fate = { kind: "mapped" | "default" } | { kind: "left"; why: string };

/** A document, or one block of an inventory's variables. */
export interface Source {
  file: string;
  value: unknown;
  /** By each path as JSON. A fate covers all below it. */
  fates: Map<string, Fate>;
}

/** Jinja, Go's and Terraform's templates, environment variables, and what Ansible Vault and SOPS have encrypted. */
const UNRESOLVED = /\{\{|\{%|\$\{|^\$[A-Z_]{2}|^ENC\[/;

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === "";
}

export class Entry {
  constructor(
    readonly value: unknown,
    readonly source: Source,
    readonly path: Path = [],
  ) {}

  static of(file: string, value: unknown): Entry {
    return new Entry(value, { file, value, fates: new Map() });
  }

  at(...path: Path): Entry {
    return new Entry(valueAt(this.value, path), this.source, [...this.path, ...path]);
  }

  get isGiven(): boolean {
    return !isBlank(this.value);
  }

  /** One value counts as a list of one. */
  items(): Entry[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.at(index));
    const isEmpty = !this.isGiven || (isMap(this.value) && entriesOf(this.value).length === 0);
    return isEmpty ? [] : [this];
  }

  entries(): [string, Entry][] {
    return entriesOf(this.value).map(([key]) => [key, this.at(key)]);
  }

  /** Says that the program stands for this, though no value was read. Returns whether it is given. */
  take(): boolean {
    return this.settle({ kind: "mapped" });
  }

  /** `why` is the reason, and what to do instead. */
  leave(why: string): undefined {
    this.settle({ kind: "left", why });
    return undefined;
  }

  text(): string | undefined {
    if (!this.isGiven) return undefined;
    if (typeof this.value === "object") return this.leave("One plain value belongs here. Mend it and import again.");
    const text = String(this.value);
    if (UNRESOLVED.test(text)) {
      return this.leave("The value is a template, a variable or encrypted. Put what it stands for in the program.");
    }
    this.take();
    return text.trim();
  }

  /** For an argument that project/secrets.ts will replace, so that it does not matter how the value is written. */
  secret(): string | undefined {
    return this.take() ? JSON.stringify(this.value) : undefined;
  }

  number(): number | undefined {
    const text = this.text();
    if (text === undefined) return undefined;
    return /^\d{1,15}$/.test(text)
      ? Number(text)
      : this.leave("A whole number belongs here. Mend it and import again.");
  }

  /** The tools read YAML 1.1, in which `yes` and `on` are true too. */
  isOn(): boolean | undefined {
    const text = this.text();
    if (text === undefined) return undefined;
    if (/^(true|yes|on|y|1)$/i.test(text)) return true;
    return /^(false|no|off|n|0)$/i.test(text)
      ? false
      : this.leave("This takes true or false. Mend it and import again.");
  }

  texts(): string[] {
    return this.items().flatMap((item) => item.text() ?? []);
  }

  /** A map of texts, in which an empty value counts, as it does for a label. */
  textMap(): Record<string, string> {
    const pairs = this.entries().map(([key, entry]) => {
      if (!entry.isGiven) this.source.fates.set(JSON.stringify(entry.path), { kind: "mapped" });
      return [key, entry.isGiven ? entry.text() : ""];
    });
    return Object.fromEntries(pairs.filter(([, text]) => text !== undefined));
  }

  /** Free-form settings, with their types. */
  data(): unknown {
    if (Array.isArray(this.value))
      return this.items()
        .map((item) => item.data())
        .filter((item) => item !== undefined);
    if (isMap(this.value)) return Object.fromEntries(this.entries().map(([key, entry]) => [key, entry.data()]));
    if (this.value === "") return "";
    return this.text() === undefined ? undefined : this.value;
  }

  /** The file that this names. A relative path starts at the folder of the file that holds it. */
  file(kind: "file" | "keyFile", folder: string = dirname(this.source.file)): Lookup | undefined {
    const inHome = typeof this.value === "string" ? this.value.replace(/^\$(HOME|\{HOME\})\//, "~/") : this.value;
    const path = new Entry(inHome, this.source, this.path).text();
    return path === undefined ? undefined : new Lookup(kind, path.startsWith("~/") ? path : resolve(folder, path));
  }

  private settle(fate: Fate): boolean {
    if (this.isGiven) this.source.fates.set(JSON.stringify(this.path), fate);
    return this.isGiven;
  }
}

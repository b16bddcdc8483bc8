/** A value that the written program fetches when it runs, because it is secret, in a file, or not known yet. */
export class Lookup {
  /** So that `isMap` and `merge` take it for one value. */
  readonly [Symbol.toStringTag] = "Lookup";

  /**
   * `name` is a key of the stack's config, or a file's path, which is absolute or starts with `~/`.
   * `meaning` tells the user what to give for a key.
   */
  constructor(
    readonly kind: "config" | "secret" | "file" | "keyFile",
    readonly name: string,
    readonly meaning: string = "",
  ) {}

  get isFile(): boolean {
    return this.kind === "file" || this.kind === "keyFile";
  }

  toJSON(): object {
    return { [`$${this.kind}`]: this.name };
  }
}

/** Each lookup in a value, once. */
export function lookupsIn(value: unknown): Lookup[] {
  const all = (part: unknown): Lookup[] => {
    if (part instanceof Lookup) return [part];
    return typeof part === "object" && part !== null ? Object.values(part).flatMap(all) : [];
  };
  return [...new Map(all(value).map((lookup) => [JSON.stringify(lookup), lookup])).values()];
}

/** Words as one name in a program: "oidc-client-secret" becomes "oidcClientSecret". */
export function camelCase(words: string): string {
  return (words.match(/[A-Za-z0-9]+/g) ?? [])
    .map((word, index) => (index === 0 ? word : word.charAt(0).toUpperCase() + word.slice(1)))
    .join("");
}

/** The name itself if it is free, and otherwise with the first number that makes it so. It is then taken. */
export function freeName(name: string, taken: Set<string>, separator = ""): string {
  let free = name;
  for (let count = 2; taken.has(free); count++) free = `${name}${separator}${count}`;
  taken.add(free);
  return free;
}

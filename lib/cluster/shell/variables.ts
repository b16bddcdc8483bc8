// What goes to a script on a machine, and what comes back.
import { gunzipSync } from "node:zlib";
import { quote } from "../../text/shell-quote";

export type Scalar = string | number | boolean | undefined;
export type Variables = Record<string, Scalar | Scalar[] | Record<string, Scalar>>;

function word(value: Scalar): string {
  return quote(typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? ""));
}

/** Bash assignments. Booleans become yes and no, lists become arrays, and maps associative arrays. */
export function assignments(variables: Variables): string {
  return Object.entries(variables)
    .map(([name, value]) => {
      if (Array.isArray(value)) return `${name}=(${value.map(word).join(" ")})`;
      if (typeof value !== "object") return `${name}=${word(value)}`;
      const entries = Object.keys(value)
        .sort()
        .map((key) => `[${quote(key)}]=${word(value[key])}`);
      return `declare -A ${name}=(${entries.join(" ")})`;
    })
    .join("\n");
}

/** A step's stdin. Bash parses the braces whole, so input that was cut short runs nothing. */
export function stepInput(variables: Variables, ...lines: string[]): string {
  return `{\n${assignments(variables)}\n${lines.join("\n")}\n}\n`;
}

/** The key=value lines that a step prints. */
export class Report {
  private readonly lines: string[];

  constructor(stdout: string) {
    this.lines = stdout.split(/\r?\n/);
  }

  all(key: string): string[] {
    return this.lines.filter((line) => line.startsWith(`${key}=`)).map((line) => line.slice(key.length + 1));
  }

  one(key: string): string {
    const value = this.all(key).at(-1);
    if (value === undefined)
      throw new Error(`A step ended without reporting its ${key}. Does the login run a shell, with no forced command?`);
    return value;
  }
}

export function fromBase64(text: string): string {
  return Buffer.from(text, "base64").toString();
}

/** Opens gzip in base64. */
export function decompress(packed: string): string {
  return gunzipSync(Buffer.from(packed, "base64")).toString();
}

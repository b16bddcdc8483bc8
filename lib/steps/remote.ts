// How a step reaches a machine, and how its answer comes back.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "fflate";
import { quote } from "../model/shell-quote";

/** The SSH command of every step. It is short because every error prints it. */
export const RUN_STDIN = `bash -c 'SCRIPT=$(cat); eval "$SCRIPT"'`;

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

/** A file of scripts/, without comments and indentation: state keeps it twice for each node. */
export function script(name: string): string {
  return readFileSync(join(__dirname, "../scripts", `${name}.sh`), "utf8").replace(/^[ \t]*(#.*\n|\n)?/gm, "");
}

/** The named scripts, after those that every step needs. */
export function scripts(...names: string[]): string {
  return ["sudo", "base", "marker", ...names].map(script).join("");
}

const packed = new Map<string, string>();

/** A line of bash that puts those scripts in SCRIPTS and loads them. fflate, unlike zlib, packs alike everywhere. */
export function loadScripts(...names: string[]): string {
  const key = names.join();
  if (!packed.has(key))
    packed.set(key, Buffer.from(gzipSync(Buffer.from(scripts(...names)), { level: 9, mtime: 0 })).toString("base64"));
  return `SCRIPTS=$(echo ${packed.get(key)} | base64 -d | gzip -d) && eval "$SCRIPTS" || exit`;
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

// How values reach a script: as bash assignments on its stdin.
import { quote } from "../../text/shell-quote";

export type Scalar = string | number | boolean | undefined;
export type Value = Scalar | Scalar[] | Record<string, Scalar>;
export type Values = Record<string, Value>;

function word(value: Scalar): string {
  return quote(typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? ""));
}

/** Booleans become yes and no, lists become arrays, and maps associative arrays. */
export function assignments(values: Values): string {
  return Object.entries(values)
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

/** The SSH command of every step. It is short because every error prints it. */
export const RUN_STDIN = `bash -c 'SCRIPT=$(cat); eval "$SCRIPT"'`;

/** A step's stdin. Bash parses the braces whole, so input that was cut short runs nothing. */
export function stepInput(values: Values, ...lines: string[]): string {
  return `{\n${assignments(values)}\n${lines.join("\n")}\n}\n`;
}

// Values as TypeScript. Text from a file reaches the program only through `stringLiteral`.

import { printable } from "../../../text/printable";
import { isMap } from "../../../validation/values";

const WIDTH = 120;
const INDENT = "  ";

/** Code of our own, which is written as it is. Code that starts with three dots takes no key. */
export class Code {
  readonly [Symbol.toStringTag] = "Code";
  constructor(readonly text: string) {}
}

export function stringLiteral(text: string): string {
  const json = printable(JSON.stringify(text));
  // Text with many double quotes, such as JSON, reads better between single ones.
  return /"/.test(text) && !/['\\]/.test(text) ? `'${json.slice(1, -1).replaceAll('\\"', '"')}'` : json;
}

function keyOf(key: string): string {
  // In any other spelling, this key would set the object's prototype.
  if (key === "__proto__") return `[${stringLiteral(key)}]`;
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : stringLiteral(key);
}

function partsOf(value: unknown[] | Record<string, unknown>): [prefix: string, value: unknown][] {
  if (Array.isArray(value)) return value.map((item) => ["", item]);
  return Object.entries(value).map(([key, child]) => {
    const isShort = child instanceof Code && (child.text === key || child.text.startsWith("..."));
    return [isShort ? "" : `${keyOf(key)}: `, child];
  });
}

function oneLine(value: unknown): string {
  if (value instanceof Code) return value.text;
  if (typeof value === "string") return stringLiteral(value);
  if (!Array.isArray(value) && !isMap(value)) return JSON.stringify(value) ?? "undefined";
  const parts = partsOf(value).map(([prefix, child]) => prefix + oneLine(child));
  if (Array.isArray(value)) return `[${parts.join(", ")}]`;
  return parts.length > 0 ? `{ ${parts.join(", ")} }` : "{}";
}

/** `used` is how much of the first line is taken. A list or a map of several objects gets a line for each. */
export function literal(value: unknown, used = 0, indent = ""): string {
  const short = oneLine(value);
  if (!Array.isArray(value) && !isMap(value)) return short;
  const parts = partsOf(value);
  const isTable = parts.filter(([, child]) => isMap(child)).length > 1 && parts.every(([, child]) => isMap(child));
  if (parts.length === 0 || (used + short.length < WIDTH && !isTable && !(isMap(value) && isMap(value.nodes))))
    return short;
  const inner = indent + INDENT;
  const lines = parts.map(
    ([prefix, child]) => `${inner}${prefix}${literal(child, inner.length + prefix.length, inner)},\n`,
  );
  return Array.isArray(value) ? `[\n${lines.join("")}${indent}]` : `{\n${lines.join("")}${indent}}`;
}

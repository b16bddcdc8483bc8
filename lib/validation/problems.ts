import * as z from "zod";
import { isMap, UNKNOWN, valueAt } from "./values";

/**
 * One thing that is wrong with an argument. The message continues a sentence that starts with the path.
 * It shows what the user gave, and anything worked out from that, through `quoted`, so that secrets can be hidden.
 */
export interface Problem {
  path: (string | number)[];
  message: string;
}

/** Every problem that the schema finds, except in values that are not known yet. */
export function problemsOf(schema: z.ZodType, value: unknown): Problem[] {
  const issues = schema.safeParse(value, { error: describeIssue }).error?.issues ?? [];
  return issues.flatMap((issue): Problem[] => {
    const path = issue.path as Problem["path"];
    if (issue.code === "unrecognized_keys") {
      const hints = issue.message.split("\n");
      return issue.keys.map((key, i) => ({ path: [...path, key], message: hints[i] ?? issue.message }));
    }
    if (issue.code === "invalid_key") return [{ path, message: issue.issues[0]?.message ?? issue.message }];
    const certain = issue.code === "custom" && issue.params?.certain;
    return !certain && valueAt(value, path) === UNKNOWN ? [] : [{ path, message: issue.message }];
  });
}

/** Throws one error that lists all the problems, if there are any. */
export function refuse(kind: string, name: string, problems: Problem[]): void {
  if (problems.length > 0) throw new Error(describeProblems(kind, name, problems));
}

export function describeProblems(kind: string, name: string, problems: Problem[]): string {
  const lines = [...new Set(problems.map(({ path, message }) => `${pathText(path)} ${message}`))];
  const subject = `${kind} ${JSON.stringify(name)}`;
  if (lines.length === 1) return `${subject}: ${lines[0]}`;
  return [`${subject} has ${lines.length} problems:`, ...lines.map((line) => `  - ${line}`)].join("\n");
}

/** A path as one would write it in a program: `nodes.w3.labels["a b"]`. */
export function pathText(path: Problem["path"]): string {
  const steps = path.map((step) => {
    if (typeof step === "number") return `[${step}]`;
    return /^[A-Za-z_]\w{0,79}$/.test(step) ? `.${step}` : `[${quoted(step)}]`;
  });
  return steps.join("").replace(/^\./, "") || "args";
}

/** A user's value for a message: short, on one line, and without a private key or a URL's password. */
export function quoted(value: string | number | boolean): string {
  const text = String(value);
  if (text.includes("PRIVATE KEY")) return '"[a private key]"';
  const [colon, at] = [text.search(/:(?!\/\/)/), text.lastIndexOf("@")];
  const safe = colon >= 0 && colon < at ? `${text.slice(0, colon)}:***${text.slice(at)}` : text;
  return JSON.stringify(safe.length > 100 ? `${safe.slice(0, 100)}...` : safe);
}

/** Moves problems found in a part of the arguments to that part's path. */
export function under(path: Problem["path"], problems: Problem[]): Problem[] {
  return problems.map((problem) => ({ ...problem, path: [...path, ...problem.path] }));
}

/** Says that a value is missing or of the wrong type, without showing it. */
export function wrongType(expected: string, value: unknown): string {
  if (value === undefined) return "is required";
  const scalar = typeof value === "number" || typeof value === "boolean";
  const advice = expected === "a string" && scalar ? ": put it in quotes" : "";
  return `must be ${expected}, not ${typeName(value)}${advice}`;
}

/** What kind of value something is, for a message: "a list". */
export function typeName(value: unknown): string {
  if (value === null || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (Array.isArray(value)) return "a list";
  if (isMap(value)) return "an object";
  return `a ${typeof value === "object" ? Object.prototype.toString.call(value).slice(8, -1) : typeof value}`;
}

const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  object: "an object",
  record: "an object",
};

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return wrongType(TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`, issue.input);
    case "invalid_value": {
      const given = typeof issue.input === "string" ? `, not ${quoted(issue.input)}` : "";
      return `must be ${issue.values.length > 1 ? "one of " : ""}${issue.values.join(", ")}${given}`;
    }
    case "too_small":
      if (issue.origin !== "number" && issue.minimum === 1) return "must not be empty";
      return `must ${bound(issue.inclusive === false ? "more than" : "at least", issue.minimum, issue.origin)}`;
    case "too_big":
      return `must ${bound(issue.inclusive === false ? "less than" : "at most", issue.maximum, issue.origin)}`;
    case "unrecognized_keys": {
      const names = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return issue.keys.map((key) => `is not a known key${didYouMean(key, names)}`).join("\n");
    }
    default:
      return "is not valid";
  }
}

function bound(relation: string, limit: number | bigint, origin: string): string {
  if (origin === "string") return `have ${relation} ${limit} characters`;
  return origin === "array" ? `have ${relation} ${limit} entries` : `be ${relation} ${limit}`;
}

/** The end of a message about an unknown name: the nearest known one, or else all of them. */
export function didYouMean(given: string, names: string[]): string {
  const typed = given.slice(0, 64).toLowerCase();
  const [best] = names
    .map((name) => ({ name, edits: edits(typed, name.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  if (best === undefined) return "";
  const near = best.edits <= Math.max(2, typed.length / 3) && best.edits < typed.length;
  return near ? `: did you mean ${best.name}?` : `: use one of ${[...names].sort().join(", ")}`;
}

function edits(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((row[j] ?? 0) + (a[i] === b[j] ? 0 : 1), (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

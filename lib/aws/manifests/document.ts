// One manifest as YAML text, in both directions.
import { Document, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, visit } from "yaml";
import * as z from "zod";
import { format } from "../../validation/formats";
import { whyNotNodeName } from "../../validation/node-name";
import type { Problem } from "../../validation/problems";
import { pathText, problemsOf, quoted } from "../../validation/problems";
import { valueAt } from "../../validation/values";
import type { AwsMachineManifest } from "./manifest";
import { manifestFields } from "./rules";

export const MAX_FILE_BYTES = 128 * 1024;
const MAX_ALIASES = 100;
const API_VERSION = "pulumi-kubeadm/v1";
const KIND = "AwsMachine";

const schema = z.strictObject({
  apiVersion: format((text) =>
    text === API_VERSION ? undefined : `is not ${API_VERSION}: correct it, or update pulumi-kubeadm if it is newer`,
  ),
  kind: z.literal(KIND),
  name: format(whyNotNodeName),
  ...manifestFields,
});

/** A message about a line of a file. */
export interface Finding {
  line: number;
  message: string;
}

export interface ParsedManifest {
  findings: Finding[];
  /** Present even when other fields are wrong. */
  name?: string;
  /** Present only without findings. */
  manifest?: AwsMachineManifest;
  lineOf(path: Problem["path"]): number;
}

export function renderManifest(name: string, manifest: AwsMachineManifest, schemaPath?: string): string {
  const fields = Object.keys(manifestFields).map((key) => [key, valueAt(manifest, [key])]);
  const content = { apiVersion: API_VERSION, kind: KIND, name, ...Object.fromEntries(fields) };
  const document = new Document(content, { aliasDuplicateObjects: false, compat: "yaml-1.1" });
  if (schemaPath) document.commentBefore = ` yaml-language-server: $schema=${schemaPath}`;
  visit(document, {
    Scalar(_, node) {
      // Editors trim or convert white space at the ends of lines, so such text is written with escapes.
      if (typeof node.value === "string" && /^\s|[^\S\n](\n|$)|\n\n$/.test(node.value)) node.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

export function parseManifest(saved: string): ParsedManifest {
  const text = saved.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => Math.max(1, lineCounter.linePos(offset).line);
  // Every scalar is read as text, so that a label 1.10 or a tag 0042 stays as it was typed.
  const options = { schema: "failsafe", customTags: ["null" as const], stringKeys: true, prettyErrors: false };
  const all = parseAllDocuments(text, { ...options, lineCounter });
  const [document, second] = all.filter(({ contents }) => !isScalar(contents) || contents.value !== null);
  const lineOf = (path: Problem["path"]): number => lineAt(offsetOf(document?.contents, path));
  const failed = (line: number, message: string): ParsedManifest => ({ findings: [{ line, message }], lineOf });

  const [error] = all.flatMap(({ errors, warnings }) => [...errors, ...warnings]);
  if (error) {
    const line = lineAt(error.pos[0]);
    return failed(line, `is not valid YAML: ${pasted(text.split("\n")[line - 1] ?? "") ?? error.message}`);
  }
  if (!document) return failed(1, "is empty: restore it, or delete the file to remove its machine");
  if (second) return failed(lineAt(second.range[0]), "starts a second document: give each machine its own file");
  if (!isMap(document.contents)) return failed(lineOf([]), "is not a map of fields, such as kind: AwsMachine");

  let content: Record<string, unknown>;
  try {
    content = typed(document.toJS({ maxAliasCount: MAX_ALIASES }));
  } catch (cause) {
    if (!(cause instanceof ReferenceError)) throw cause;
    const message = `has an alias that is undefined or expands more than ${MAX_ALIASES} times: write its value out`;
    return failed(lineAt(firstAlias(document)), message);
  }

  const findings = problemsOf(schema, content).map(({ path, message }) => {
    return { line: lineOf(path), message: `${pathText(path)} ${inFileTerms(message, valueAt(content, path))}` };
  });
  const { apiVersion: _version, kind: _kind, name, ...manifest } = content;
  return {
    findings,
    name: typeof name === "string" ? name : undefined,
    manifest: findings.length === 0 ? (manifest as unknown as AwsMachineManifest) : undefined,
    lineOf,
  };
}

/** Gives the few fields that are not text their types, whether or not they were quoted. */
function typed(content: Record<string, unknown>): Record<string, unknown> {
  const result = { ...content };
  const size = content.rootVolumeGiB;
  if (typeof size === "string" && /^[1-9]\d*(\.0+)?$|^0$/.test(size)) result.rootVolumeGiB = Number(size);
  for (const key of ["publicIp", "offline"]) {
    const word = content[key];
    if (typeof word === "string" && /^(true|yes|on)$/i.test(word)) result[key] = true;
    if (typeof word === "string" && /^(false|no|off)$/i.test(word)) result[key] = false;
  }
  return result;
}

/** What copying from a web page leaves in a line, which the parser's own message would not name. */
function pasted(line: string): string | undefined {
  if (line.startsWith("```")) return "remove the Markdown fence (```)";
  return line.includes("\u00a0") ? "replace the no-break space (U+00A0) with a plain one" : undefined;
}

function inFileTerms(message: string, value: unknown): string {
  if (value === null && message.startsWith("must be"))
    return 'has no value: give one ("", [] or {} for an empty one), or remove the line';
  return typeof value === "string" ? message.replace(/not a string$/, () => `not ${quoted(value)}`) : message;
}

/** Where a path's last key is, or else the nearest thing above it that exists. */
function offsetOf(node: unknown, [step, ...rest]: Problem["path"]): number | undefined {
  const start = isNode(node) ? node.range?.[0] : undefined;
  if (isSeq(node) && typeof step === "number") return offsetOf(node.items[step], rest) ?? start;
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
  if (!pair) return start;
  return rest.length > 0 ? offsetOf(pair.value, rest) : offsetOf(pair.key, []);
}

function firstAlias(document: Document): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Alias(_, alias) {
      offset ??= alias.range?.[0];
    },
  });
  return offset;
}

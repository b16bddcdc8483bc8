// Reads another tool's files. An error names the file and the line but never quotes it, since it may hold a secret.

import { readFileSync, statSync } from "node:fs";
import { type Document, type ErrorCode, isScalar, LineCounter, parseAllDocuments, visit } from "yaml";
import { printable } from "../../../text/printable";

const MAX_MIB = 2;
const MAX_VALUES = 200_000;
const MAX_DEPTH = 64;

const CAUSES: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: "it is indented with a tab, and YAML allows only spaces",
  BAD_INDENT: "its indentation does not fit the lines around it, or a bracket is not closed",
  MISSING_CHAR: "a quote, colon, comma or dash is missing, or its indentation is wrong",
  BLOCK_AS_IMPLICIT_KEY: "it is indented too far, or a value with a colon lacks quotes",
  MULTILINE_IMPLICIT_KEY: "a key lacks its colon, or the blank after it",
  BAD_SCALAR_START: "a value starts with a character that needs quotes",
  BAD_DQ_ESCAPE: "a backslash in double quotes must be doubled",
};

export function unreadable(file: string, why: string, line?: number): Error {
  return new Error(`${printable(file)}${line === undefined ? "" : `, line ${line},`} ${why}`);
}

export async function readText(file: string): Promise<string> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw unreadable(file, "does not exist");
  if (!stats.isFile()) throw unreadable(file, "is not a regular file");
  if (stats.size > MAX_MIB * 2 ** 20) throw unreadable(file, `is larger than the limit of ${MAX_MIB} MiB`);
  // It goes by the byte order mark, since some Windows programs save text as UTF-16.
  const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  return legacyHookDecode(readFileSync(file)).replace(/\r\n?/g, "\n");
}

/** The file's documents that are not empty, with anchors and merge keys resolved. `notes` gets what the user should know. */
export function parseYaml(file: string, text: string, notes: string[]): unknown[] {
  const lines = new LineCounter();
  const lineAt = (offset = 0): number => lines.linePos(offset).line;
  const options = { lineCounter: lines, merge: true, uniqueKeys: false, prettyErrors: false } as const;
  return [...parseAllDocuments(text, { ...options, logLevel: "error" })].flatMap((document) => {
    const [error] = document.errors;
    if (error) {
      const line = lineAt(error.pos[0]);
      const isTemplate = /\{\{|\{%|%\{/.test(text.split("\n")[line - 1] ?? "");
      const cause = isTemplate ? "it is part of a template, so give the file that is made from it" : CAUSES[error.code];
      throw unreadable(file, `is not valid YAML${cause ? `: ${cause}` : ""}`, line);
    }
    inspect(document, file, lineAt, notes);
    const value = contentOf(document, file);
    return value === null ? [] : [value];
  });
}

function inspect(document: Document, file: string, lineAt: (offset?: number) => number, notes: string[]): void {
  const anchors = new Set<string | undefined>();
  visit(document, {
    Alias(_, { source, range }) {
      if (anchors.has(source)) return;
      const why = "has an alias to no anchor above it. A value that starts with * needs quotes";
      throw unreadable(file, why, lineAt(range?.[0]));
    },
    Seq: (_, { anchor }) => void anchors.add(anchor),
    Scalar(_, scalar) {
      anchors.add(scalar.anchor);
      // The version 1.30 is not 1.3, and the label 007 is not 7.
      if (typeof scalar.value === "number" && String(scalar.value) !== scalar.source) scalar.value = scalar.source;
    },
    Map(_, { anchor, items }) {
      anchors.add(anchor);
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) {
          notes.push(`Line ${lineAt(key.range?.[0])} of ${file} repeats the key ${key.source}. The last one counts.`);
        }
        seen.add(key.value);
      }
    },
  });
}

/** Aliases can make a short file stand for a huge or an endless one. */
function contentOf(document: Document, file: string): unknown {
  const tooLarge = unreadable(file, `expands to more than ${MAX_VALUES} values or ${MAX_DEPTH} levels`);
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: MAX_VALUES });
  } catch (error) {
    if (/^Merge/.test((error as Error).message)) throw unreadable(file, "has a merge key (<<) that names no map");
    throw tooLarge;
  }
  let count = 0;
  const measure = (part: unknown, depth: number): void => {
    if (++count > MAX_VALUES || depth > MAX_DEPTH) throw tooLarge;
    if (typeof part === "object" && part !== null) for (const child of Object.values(part)) measure(child, depth + 1);
  };
  measure(value, 0);
  return value;
}

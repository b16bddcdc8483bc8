// The contract between each step's TypeScript and its bash. lib/cluster/shell/program.ts describes it.

import { describe, expect, it } from "vitest";
import { DISCOVERED_SETTINGS, NODE_SETTINGS } from "../../../lib/cluster/records/node-settings";
import { BASE_SCRIPTS } from "../../../lib/cluster/shell/program";
import { link } from "./link";
import { PROGRAMS } from "./programs";
import { SCRIPT_NAMES } from "./syntax";
import { usesOfScript } from "./uses";

const SETTINGS = [...Object.keys(NODE_SETTINGS), ...DISCOVERED_SETTINGS];

function linkProgram({ entry, scripts, variables, readsNodeSettings }) {
  // The companion command takes a node's settings before it calls its entry.
  const prologue =
    readsNodeSettings && scripts.includes("cluster/records/node-settings")
      ? ["stored_settings", "require_known_settings"]
      : [];
  return link({
    entries: [...prologue, entry],
    scripts: [...BASE_SCRIPTS, ...scripts].map(usesOfScript),
    given: ["NODE_NAME", ...Object.keys(variables), ...(readsNodeSettings ? SETTINGS : [])],
  });
}

const linked = Object.entries(PROGRAMS).map(([title, program]) => ({ title, program, ...linkProgram(program) }));
const inAny = (field) => new Set(linked.flatMap((one) => one[field]));

describe.each(linked)("$title", ({ program, ...found }) => {
  it("defines each function that it calls, once", () => {
    expect({ unknown: found.unknownFunctions, twice: found.definedTwice }).toEqual({ unknown: [], twice: [] });
  });

  it("is given each variable that it reads", () => {
    expect(found.readAndNotGiven).toEqual([]);
    expect(found.optional.filter((name) => !inAny("available").has(name))).toEqual([]);
  });

  it("reads each variable that it is given", () => {
    // `prepare` stores the node's settings for the programs that come later.
    const stored = program.entry === "step_prepare" ? SETTINGS : [];
    expect(Object.keys(program.variables).filter((name) => ![...found.read, ...stored].includes(name))).toEqual([]);
  });

  it("reports the fields of its answer, with their columns in order", () => {
    const shape = (key, columns = []) => [key, ...columns].join(" ");
    const declared = Object.entries(program.answer).map(([key, { columns }]) => shape(key, columns));
    expect(new Set(found.reports.map(({ key, columns }) => shape(key, columns)))).toEqual(new Set(declared));
  });
});

it("has no setting on a node that no program reads", () => {
  expect(SETTINGS.filter((name) => !inAny("read").has(name))).toEqual([]);
});

it("has no function that no program calls", () => {
  const defined = SCRIPT_NAMES.flatMap((name) => usesOfScript(name).functions.map((definition) => definition.name));
  expect(defined.filter((name) => !inAny("functions").has(name))).toEqual([]);
});

it("lists every step that the scripts define", () => {
  const steps = [...inAny("functions")].filter((name) => name.startsWith("step_"));
  expect(steps.filter((name) => !linked.some(({ program }) => program.entry === name))).toEqual([]);
});

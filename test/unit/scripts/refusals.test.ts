import { describe, expect, it } from "vitest";
import { attemptOn, refusalsInScripts, runOn } from "./machine";

const files = import.meta.glob(["./refusals/*.ts", "!./refusals/table.ts"], { eager: true });
const TABLES = Object.assign({}, ...Object.values(files));

const outcomes = new Map();
function refusalOf(row) {
  if (!outcomes.has(row)) outcomes.set(row, attemptOn(row.program, row.given, row.refused, row.call));
  return outcomes.get(row);
}

describe.each(Object.entries(TABLES))("%s", (_, rows) => {
  it.each(rows.map((row) => [row.call.match(/(\w+)[^;]*$/)[1], row.what, row]))("%s refuses %s", (_, __, row) => {
    const { status, failure, stderr } = refusalOf(row);
    expect({ status, failure }, stderr).toEqual({ status: 1, failure: [expect.stringContaining(row.says)] });
    runOn(row.program, row.given, row.refused, row.mended, row.call);
  });
});

it("has a row that reaches each `problem`, `failed` and `die` in the scripts", () => {
  const rows = Object.values(TABLES).flat();
  const reached = new Set(rows.flatMap((row) => refusalOf(row).places));
  const all = refusalsInScripts();
  expect(all.length).toBeGreaterThan(50);
  expect(all.filter(({ place }) => !reached.has(place))).toEqual([]);
});

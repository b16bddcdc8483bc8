import { chownSync, mkdtempSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { dropNote, leaveNote, readNote } from "../../../lib/cluster/local/notes";
import { bundle, outcome, startProgram } from "./from-state";

let temporary: string;
const notes = () => readdirSync(temporary).map((name) => join(temporary, name));
beforeEach(() => {
  temporary = mkdtempSync(join(tmpdir(), "notes-"));
  vi.stubEnv("TMPDIR", temporary);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(temporary, { recursive: true });
});

describe("a note", () => {
  test("is read by its subject until it is replaced or dropped", () => {
    leaveNote("a", "first");
    leaveNote("a", "second");
    expect([readNote("a"), readNote("b")]).toEqual(["second", undefined]);
    dropNote("a");
    dropNote("b");
    expect([readNote("a"), notes()]).toEqual([undefined, []]);
  });

  test.each([
    [23, "text"],
    [25, undefined],
  ])("that is %i hours old reads as %s", (hours, expected) => {
    leaveNote("a", "text");
    const then = new Date(Date.now() - hours * 3_600_000);
    utimesSync(notes()[0], then, then);
    expect(readNote("a")).toBe(expected);
  });

  test("is private", () => {
    leaveNote("a", "text");
    expect(statSync(notes()[0]).mode & 0o777).toBe(0o600);
  });

  test.runIf(process.getuid() === 0)("that another user owns does not count", () => {
    leaveNote("a", "text");
    chownSync(notes()[0], 1234, 1234);
    expect(readNote("a")).toBeUndefined();
  });
});

describe("a guard", () => {
  const program = bundle("steps/guard/run").outputFiles[0].text;
  const guard = (phase, previous?, urn = "urn:pool") =>
    outcome(startProgram({ program, input: { component: 'WorkerPool "pool"', urn }, phase, previous, temporary }));
  const made = async (urn?) => (await guard("create", undefined, urn)).stdout;
  const REFUSED = {
    status: 1,
    stderr: expect.stringMatching(/^Steps of WorkerPool "pool" .*target it too: urn:pool/s),
  };

  test("refuses its delete, also after an update", async () => {
    const first = await made();
    expect(await guard("update", first)).toMatchObject({ status: 0, stdout: first });
    expect(await guard("delete", first)).toMatchObject(REFUSED);
  });

  test("lets itself be deleted once it has been replaced, and its replacement does not", async () => {
    const [first, second] = [await made(), await made()];
    expect(await guard("delete", first)).toMatchObject({ status: 0, stderr: "" });
    expect(await guard("delete", second)).toMatchObject(REFUSED);
  });

  test("that was replaced and deleted refuses when an older state brings it back", async () => {
    const [first] = [await made(), await made()];
    await guard("delete", first);
    expect(await guard("delete", first)).toMatchObject(REFUSED);
  });

  test("does not take another component's newer guard for its replacement", async () => {
    const [first] = [await made(), await made("urn:other")];
    expect(await guard("delete", first)).toMatchObject(REFUSED);
  });

  test("refuses when the note of its replacement is lost", async () => {
    const [first] = [await made(), await made()];
    for (const note of notes()) rmSync(note);
    expect(await guard("delete", first)).toMatchObject(REFUSED);
  });
});

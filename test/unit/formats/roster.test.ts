// The roster's memory of version 0.1.0, in today's step.
import { afterEach, expect, it, vi } from "vitest";
import { decodeMemory } from "../../../lib/cluster/records/memory";
import { recordRoster } from "../../../lib/cluster/steps/roster/run";
import { runOverSsh } from "../../../lib/ssh/client";
import { fixture, POOL, POOL_MACHINES } from "./fixtures";

vi.mock("../../../lib/ssh/client", () => ({ runOverSsh: vi.fn(async () => ({ kind: "done", stdout: "" })) }));
afterEach(() => void vi.unstubAllEnvs());

async function recorded(memory) {
  vi.mocked(runOverSsh).mockClear();
  vi.stubEnv("PULUMI_COMMAND_STDOUT", memory);
  const request = { ...POOL, wipe: true, machines: POOL_MACHINES, digests: { w1: "a" }, remote: { text: "" } };
  const roster = decodeMemory(await recordRoster(request, () => {}));
  return { roster, dials: vi.mocked(runOverSsh).mock.calls.length };
}

it("a stored roster goes on with its id and its departures, and dials nothing, where a new one dials", async () => {
  const stored = fixture("memory-roster.txt");
  const added = { claim: POOL.claim, revision: 1, history: { w1: { digests: ["a"] } } };
  expect(await recorded(stored)).toEqual({ roster: { ...decodeMemory(stored), ...added }, dials: 0 });
  expect((await recorded("")).dials).toBe(2);
});

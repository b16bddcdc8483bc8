import { describe, expect, it } from "vitest";
import { runOn } from "./machine";
import { shell } from "./shell";

it.each([
  ["", false, false],
  ["ours", true, false],
  ["ours ours/r1", true, false],
  ["ours ours/r2", true, true],
  ["ours ours/r10", true, true],
  ["ours@cp ours/r1@cp", true, false],
  ["ours@cp ours/r2@cp", true, true],
  ["ours theirs theirs/r2", true, false],
  ["theirs@ours theirs/r2@ours", false, false],
  ["ours2 ours2/r2", false, false],
])("the claims %j have ours: %s, and a successor to its holder r1: %s", (claims, held, succeeded) => {
  const code =
    'CLAIM=ours HOLDER=r1; for test in holds_claim has_successor; do $test "$1" && echo true || echo false; done';
  expect(shell().run(code, claims)).toBe(`${held}\n${succeeded}`);
});

describe("a machine's claims", () => {
  const claimsAfter = (...code) => runOn("wipe", ...code, "sed -n s/^claims=//p $STATE/marker").stdout;

  it.each([
    ["that has no holder yet", "joined w1", "ours ours/r1"],
    ["that an older roster holds", "joined w1 claims 'ours ours/r0'", "ours ours/r1"],
    ["that another stack shares", "joined w1 claims 'theirs theirs/r5'", "theirs theirs/r5 ours ours/r1"],
    ["whose claim was replaced", "joined w1 claims 'old old/r1'; FORMER_CLAIM=old", "ours ours/r1"],
    ["that is somebody else's", "joined w1 owner other claims theirs", "theirs"],
  ])("take a new roster as holder only if it is ours: one %s", (_, given, claims) => {
    expect(claimsAfter(given, "step_claim")).toBe(claims);
  });

  it("are not begun by a roster on an unmarked machine", () => {
    expect(runOn("wipe", "step_claim; echo $STATE/*").stdout).toBe("");
  });

  it("lose only ours when one of two components is deleted", () => {
    expect(claimsAfter("joined w1 claims 'ours ours/r1 theirs theirs/r5'; MODE=leave; step_wipe")).toBe(
      "theirs theirs/r5",
    );
  });

  it("stay whole when a replaced roster is deleted", () => {
    expect(claimsAfter("joined w1; HOLDER=r2; step_claim; HOLDER=r1 MODE=destroy; step_wipe")).toBe("ours ours/r2");
  });
});

describe("a pool's ledger", () => {
  const POOL = "joined cp1 claims cp; entry w1; node w1; LEDGER[format]=1";
  const removes = (claims) =>
    runOn("retire", POOL, `LEDGER[claims]='${claims}'; step_retire`).calls.filter((call) =>
      /^(cordon|delete Node)/.test(call),
    );

  it.each(["ours", "ours@cp ours/r1@cp", "ours theirs@gone"])(
    "with the claims %j lets retire remove the Nodes",
    (claims) => {
      expect(removes(claims)).toEqual(["cordon w1", "delete Node/w1"]);
    },
  );

  it.each(["", "theirs", "ours ours/r2", "ours theirs", "ours theirs@cp"])(
    "with the claims %j keeps them",
    (claims) => {
      expect(removes(claims)).toEqual([]);
    },
  );

  it("keeps them when a successor takes the claim while retire waits for its turn", () => {
    const code = "LEDGER[claims]=ours; take_turn() { LEDGER[claims]='ours ours/r2'; }; step_retire";
    expect(runOn("retire", POOL, code).calls.filter((call) => /^(cordon|delete)/.test(call))).toEqual([]);
  });

  const saved = (...code) => runOn("retire", POOL, ...code, 'cat "$WORK/ledger.json"').stdout;

  it("takes a new retire as holder", () => {
    const ledger = saved("LEDGER[claims]='ours@cp ours/r0@cp' DELETED_WITH=cp; step_claim_pool");
    expect(JSON.parse(ledger).data.claims).toBe("ours@cp ours/r1@cp");
  });

  it("is not made by a new retire", () => {
    expect(runOn("retire", POOL, "LEDGER=(); step_claim_pool").calls).toEqual([]);
  });

  it("keeps its holder through admit", () => {
    const code = `LEDGER[claims]='ours ours/r1 theirs'; record_claim; echo "\${LEDGER[claims]}"`;
    expect(runOn("pool admit", POOL, code).stdout).toBe("theirs ours ours/r1");
  });
});

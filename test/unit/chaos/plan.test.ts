import { describe, expect, test } from "vitest";
import { chosenRounds } from "../../e2e/chaos/options";
import { planRounds } from "../../e2e/chaos/plan";
import { BAD_SETTINGS, GOOD_SETTINGS } from "../../e2e/chaos/settings";
import { edited, FIRST_LAYOUT, layoutAfter, listed, MACHINE_FAULTS, MACHINES, RUN_FAULTS } from "../../e2e/chaos/steps";

/** Each round of a seed, with the layouts before its edit, with it, and at its end. */
function walk(seed) {
  let after = FIRST_LAYOUT;
  return planRounds(seed, 40).map((round, index) => {
    const before = after;
    after = layoutAfter(before, round);
    return { ...round, number: index + 1, before, during: edited(before, round.edit), after };
  });
}

const ROUNDS = Array.from({ length: 30 }, (_, seed) => walk(seed)).flat();
const size = ({ nodes }) => Object.keys(nodes).length;
const ofKind = (kind) => ROUNDS.map(({ edit }) => edit).filter((edit) => edit.kind === kind);
const distinct = (items, feature) => [...new Set(items.map(feature))].sort();

describe("a plan of chaos", () => {
  test("is the same for the same seed, however long, and another for another", () => {
    expect(planRounds(7, 40).slice(0, 20)).toEqual(planRounds(7, 20));
    expect(planRounds(8, 20)).not.toEqual(planRounds(7, 20));
  });

  test("keeps a worker and three members, or two until the next round", () => {
    for (const { before, during, after } of ROUNDS) {
      expect(size(during.pool)).toBeGreaterThanOrEqual(1);
      expect(size(during.controlPlane)).toBeGreaterThanOrEqual(2);
      if (size(before.controlPlane) === 2) expect(size(after.controlPlane)).toBe(3);
    }
  });

  test("lists no machine twice, and moves none to another name in one edit", () => {
    for (const { before, during } of ROUNDS) {
      const entries = new Set([...Object.entries(listed(before)), ...Object.entries(listed(during))].map(String));
      const machines = [...entries].map((entry) => entry.split(",")[1]);
      expect(new Set(machines).size).toBe(machines.length);
      expect(MACHINES).toEqual(expect.arrayContaining(machines));
    }
  });

  test("has every edit in both roles, reverted and carried through, but carries no bad setting through", () => {
    const kinds = ["add", "remove", "replace", "goodSetting", "maintenance"];
    const endings = [...kinds.flatMap((kind) => [`${kind} true`, `${kind} false`]), "badSetting true"];
    expect(distinct(ROUNDS, ({ edit, revert }) => `${edit.role} ${edit.kind} ${revert}`)).toEqual(
      ["controlPlane", "pool"].flatMap((role) => endings.map((ending) => `${role} ${ending}`)).sort(),
    );
    expect(distinct(ofKind("goodSetting"), ({ setting }) => setting)).toEqual(Object.keys(GOOD_SETTINGS).sort());
    expect(distinct(ofKind("badSetting"), ({ setting }) => setting)).toEqual(Object.keys(BAD_SETTINGS).sort());
    expect(distinct(ofKind("maintenance"), ({ reboot }) => reboot)).toEqual([false, true]);
  });

  test("replaces only workers under the same name", () => {
    const keepingName = ofKind("replace").filter(({ name, newName }) => name === newName);
    expect(distinct(keepingName, ({ role }) => role)).toEqual(["pool"]);
  });

  test("has every fault, on a machine that is in use and with a state that there has been", () => {
    expect(distinct(ROUNDS, ({ fault }) => fault.kind)).toEqual(
      [...RUN_FAULTS, ...MACHINE_FAULTS, "olderState"].sort(),
    );
    for (const { fault, number, before, during } of ROUNDS) {
      if (fault.machine) expect([before, during].flatMap((one) => Object.values(listed(one)))).toContain(fault.machine);
      if (fault.roundsAgo) expect(fault.roundsAgo).toBeLessThanOrEqual(Math.min(3, number));
    }
  });
});

describe("the rounds to play", () => {
  test("are twenty of the seed, or those that were printed", () => {
    const { rounds } = chosenRounds({ CHAOS_SEED: "5" });
    expect(rounds).toEqual(planRounds(5, 20));
    expect(chosenRounds({ CHAOS_STEPS: JSON.stringify(rounds) }).rounds).toEqual(rounds);
  });

  test("have every kind of edit and of fault by default", () => {
    const { rounds } = chosenRounds({});
    for (const part of ["edit", "fault"]) {
      const kindOf = (round) => round[part].kind;
      expect(distinct(rounds, kindOf)).toEqual(distinct(ROUNDS, kindOf));
    }
  });

  test.each([
    [{ CHAOS_SEED: "lucky" }, 'CHAOS_SEED is "lucky"'],
    [{ CHAOS_STEPS: '[{"edit":{"kind":"remove","role":"pool","name":"w9"}}]' }, "w9 is not listed"],
    [{ CHAOS_STEPS: '[{"edit":{"kind":"add","role":"pool","name":"w9","machine":"m1"}}]' }, "m1 is not a spare"],
  ])("are refused for %j", (env, message) => {
    expect(() => chosenRounds(env)).toThrow(message);
  });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { historyAfter, nextHistory, nextRevision } from "../../../lib/cluster/steps/roster/history";
import { emptyRoster, nextRoster } from "../../../lib/cluster/steps/roster/memory";
import { seeded } from "../arbitraries";

/** The roster after each run. A run maps the listed names to the digests of their settings. */
function rostersAfter(runs) {
  let roster = emptyRoster("r");
  return runs.map((digests) => {
    const next = nextRoster(
      roster,
      Object.fromEntries(Object.keys(digests).map((name) => [name, { host: name }])),
      true,
    );
    const departed = next.departures.map(({ name }) => name);
    roster = { ...next, revision: nextRevision(roster), history: nextHistory(roster, digests, departed) };
    return roster;
  });
}

/** What `prepare` is given in each run in which the node is listed. */
const inputsOf = (name, runs) =>
  rostersAfter(runs).map((roster, run) =>
    Object.hasOwn(runs[run], name)
      ? `${runs[run][name]} ${historyAfter(roster, name, runs[run][name]).returnedIn}`
      : undefined,
  );

// Four digests and being unlisted are as many as a history keeps.
const NAMES = ["w1", "w2", "constructor"];
const runs = fc.array(fc.dictionary(fc.constantFrom(...NAMES), fc.constantFrom(..."abcd")), {
  maxLength: 25,
  size: "max",
});

test("a node's input is an earlier one exactly when its settings have not changed in between", () => {
  const property = fc.property(runs, fc.constantFrom(...NAMES), (runs, name) => {
    const inputs = inputsOf(name, runs);
    inputs.forEach((input, now) => {
      if (input === undefined) return;
      const changed = runs.findLastIndex((run, index) => index < now && run[name] !== runs[now][name]);
      expect(inputs.slice(0, now).map((earlier) => earlier === input)).toEqual(
        runs.slice(0, now).map((_, index) => index > changed),
      );
    });
  });
  fc.assert(property, seeded(300));
});

test("a preview works out from the last roster what the next will say", () => {
  const property = fc.property(runs, (runs) => {
    const rosters = [emptyRoster("r"), ...rostersAfter(runs)];
    runs.forEach((digests, run) => {
      for (const [name, digest] of Object.entries(digests))
        expect(historyAfter(rosters[run], name, digest)).toEqual(rosters[run + 1].history[name]);
    });
  });
  fc.assert(property, seeded());
});

test("a return is noticed past four other settings, and not past five", () => {
  const last = (digests) =>
    inputsOf(
      "w1",
      [...digests].map((w1) => ({ w1 })),
    ).at(-1);
  expect([last("abcdea"), last("abcdefa")]).toEqual(["a 6", "a undefined"]);
});

test("a history goes when the roster has forgotten the node's departure", () => {
  const [roster] = rostersAfter([{ w1: "a", w2: "a" }]);
  expect(Object.keys(nextHistory(roster, {}, ["w2", "unknown"]))).toEqual(["w2"]);
});

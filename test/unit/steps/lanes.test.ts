import fc from "fast-check";
import { expect, it } from "vitest";
import { laneCount, predecessors } from "../../../lib/cluster/plan/lanes";
import { seeded } from "../arbitraries";

const names = fc.uniqueArray(fc.stringMatching(/^[a-c0-9-]{1,4}$/), { maxLength: 30 });
const lanes = fc.integer({ min: 1, max: 8 });

it("runs every node, and exactly as many at once as there are lanes, whichever finishes first", () => {
  const property = fc.property(names, lanes, fc.infiniteStream(fc.nat()), (names, lanes, choices) => {
    const before = predecessors(names, lanes);
    const done = new Set();
    let most = 0;
    for (const _ of names) {
      const running = names.filter((name) => !done.has(name) && (!before.get(name) || done.has(before.get(name))));
      most = Math.max(most, running.length);
      done.add(running[choices.next().value % running.length]);
    }
    expect(done).toEqual(new Set(names));
    expect(most).toBe(Math.min(lanes, names.length));
  });
  fc.assert(property, seeded());
});

it("makes the same lanes from any order", () => {
  const property = fc.property(names, lanes, (names, lanes) => {
    expect([...predecessors(names.toReversed(), lanes)]).toEqual([...predecessors(names, lanes)]);
  });
  fc.assert(property, seeded());
});

it("starts the unavailable nodes first, and the rest in the same order as ever", () => {
  const property = fc.property(names, names, lanes, (names, others, lanes) => {
    const unavailable = [...names.filter((_, index) => index % 3 === 0), ...others];
    const part = (wanted) => names.filter((name) => unavailable.includes(name) === wanted).sort();
    const order = [...part(true), ...part(false)];
    expect([...predecessors(names, lanes, unavailable)]).toEqual(order.map((name, at) => [name, order[at - lanes]]));
  });
  fc.assert(property, seeded());
});

it("counts offline nodes against maxUnavailable, and always leaves one lane", () => {
  expect([0, 1, 2, 3, 4].map((offline) => laneCount(3, offline))).toEqual([3, 2, 1, 1, 1]);
});

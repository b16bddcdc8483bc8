import fc from "fast-check";
import { expect, it } from "vitest";
import { nodeSettings } from "../../../lib/cluster/plan/node-settings";
import { merge } from "../../../lib/validation/values";

const taints = [{ key: "a", effect: "NoSchedule" as const }];

it("merges a node's maps over its component's, and takes nothing but settings", () => {
  const group = { ssh: { user: "a", proxy: { host: "b", port: 1 } }, labels: { x: "1" }, taints, version: "1.37.3" };
  expect(nodeSettings(group, { host: "h", ssh: { user: undefined, proxy: { host: "c" } }, labels: {} })).toStrictEqual({
    host: "h",
    ssh: { user: "a", proxy: { host: "c", port: 1 } },
    labels: { x: "1" },
    taints,
  });
});

it("keeps an empty list apart from an absent one", () => {
  expect(nodeSettings({ taints }, { host: "h", taints: [] }).taints).toEqual([]);
  expect(nodeSettings({ taints: [] }, { host: "h" }).taints).toEqual([]);
  expect(nodeSettings({}, { host: "h" })).toStrictEqual({ host: "h" });
});

it("treats __proto__ and constructor as ordinary keys", () => {
  const merged = merge(JSON.parse('{"__proto__":{"a":1}}'), JSON.parse('{"__proto__":{"b":2},"constructor":{"c":3}}'));
  expect(JSON.stringify(merged)).toBe('{"__proto__":{"a":1,"b":2},"constructor":{"c":3}}');
  expect(Object.getPrototypeOf(merged)).toBe(Object.prototype);
});

it("changes neither argument, and changes nothing when repeated", () => {
  const document = fc.dictionary(fc.constantFrom("a", "b", "c"), fc.jsonValue());
  fc.assert(
    fc.property(document, document, (base, over) => {
      const before = JSON.stringify([base, over]);
      const once = merge(base, over);
      expect(merge(once, over)).toEqual(once);
      expect(merge(base, undefined)).toEqual(base);
      expect(JSON.stringify([base, over])).toBe(before);
    }),
    { seed: 3 },
  );
});

import { describe, expect, it } from "vitest";
import { chooseInitNode, chooseMember } from "../../../lib/cluster/steps/init/choice";
import { twinProblems } from "../../../lib/cluster/steps/prepare/facts";

const machines = (given) =>
  Object.fromEntries(
    Object.entries(given).map(([name, facts]) => [
      name,
      { nonce: `nonce-${name}`, nodeIP: `address-${name}`, state: "blank", serving: false, ...facts },
    ]),
  );
const member = { state: "member", cluster: "ours" };
const serving = { ...member, serving: true };

describe("where init runs", () => {
  it("is the first by name among blank machines", () => {
    expect(chooseInitNode(machines({ c: {}, a: {}, b: {} }))).toBe("a");
  });

  it.each(["member", "evicted", "joining", "initializing"])("is never a blank machine while one is %s", (state) => {
    expect(chooseInitNode(machines({ a: {}, b: { state }, c: {} }))).toBe("b");
  });

  it("is a member that serves, else any member, before a machine that is half done", () => {
    const others = { a: { state: "initializing" }, b: { state: "joining" }, c: member };
    expect(chooseInitNode(machines({ ...others, d: serving }))).toBe("d");
    expect(chooseInitNode(machines(others))).toBe("c");
  });
});

describe("the member that is asked", () => {
  const ask = (given) => chooseMember(machines(given), { cluster: "ours", nonce: "nonce-first" });

  it("is the machine that ran init, whose facts are older than the cluster", () => {
    expect(ask({ a: {}, first: {} })).toBe("first");
  });

  it("is one that serves, if any does", () => {
    expect(ask({ a: member, first: {}, z: serving })).toBe("z");
    expect(ask({ a: {}, c: member, b: member })).toBe("b");
  });

  it.each([
    ["all are new", { a: {}, b: {} }],
    ["the first was reimaged", { first: { nonce: "new" } }],
    ["the first was evicted", { first: { state: "evicted", cluster: "ours" } }],
    ["they serve another cluster", { first: { ...serving, cluster: "theirs" } }],
  ])("is none when %s", (_, given) => {
    expect(ask(given)).toBeUndefined();
  });
});

describe("twins", () => {
  it("are not seen in different machines", () => {
    expect(twinProblems(machines({ a: {}, b: {} }))).toEqual([]);
  });

  it("are all named, each pair once", () => {
    const [same, address] = [{ nonce: "n", nodeIP: "192.0.2.1" }, { nodeIP: "10.0.2.15" }];
    expect(twinProblems(machines({ d: address, c: same, b: address, a: same }))).toEqual([
      expect.stringContaining("a and c are one machine"),
      expect.stringContaining("b and d both have the address 10.0.2.15"),
    ]);
  });
});

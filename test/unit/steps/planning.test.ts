import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeMemory, MEMORY_LIMIT, pack, unpack } from "../../../lib/cluster/records/memory";
import { planRelease } from "../../../lib/cluster/steps/release/plan";
import {
  departuresOf,
  emptyRoster,
  encodeRoster,
  MAX_DEPARTURES,
  nextRoster,
  planDestroy,
} from "../../../lib/cluster/steps/roster/memory";
import { resetCommand } from "../../../lib/ssh/address";

const SEEDED = { seed: 1, numRuns: 500 };

/** A component across runs. A machine's nonce is its host unless it has a `nonce`. */
function component() {
  let roster = emptyRoster("r");
  const memories = {};
  return {
    roster: () => roster,
    /** `steps` are the release steps that the run reaches and completes. */
    up(nodes, { steps = ["replaced", "departed"], wipe = true } = {}) {
      const entries = Object.entries(nodes).map(([name, node]) => [
        name,
        typeof node === "string" ? { host: node } : node,
      ]);
      roster = nextRoster(roster, Object.fromEntries(entries), wipe);
      const nonces = Object.fromEntries(
        entries.filter(([, m]) => !m.offline).map(([name, m]) => [name, m.nonce ?? m.host]),
      );
      const facts = { wipe, departures: departuresOf(roster), nonces, keep: Object.values(nonces) };
      return steps.flatMap((which) => {
        const plan = planRelease({ ...facts, which }, memories[which]);
        memories[which] = plan.memory;
        return plan.visits.map((visit) => ({ ...visit, which, keep: plan.keep }));
      });
    },
  };
}

const brief = (visits) => visits.map((v) => `${v.which} ${v.name}@${v.host} ${v.need}${v.stopOnly ? " stop" : ""}`);

function poolOf(nodes) {
  const pool = component();
  pool.up(nodes);
  return pool;
}

describe("release", () => {
  test("a removed name is handled last and a replaced one first, each once", () => {
    const pool = poolOf({ w1: "a", w2: "b" });
    expect(brief(pool.up({ w1: "c" }))).toEqual(["replaced w1@a required", "departed w2@b required"]);
    expect(pool.up({ w1: "c" })).toEqual([]);
  });

  test("a new address, login or image for a machine dials nothing", () => {
    const pool = poolOf({ w1: "a" });
    expect(pool.up({ w1: { host: "b", nonce: "a" } })).toEqual([]);
    expect(pool.up({ w1: { host: "b", nonce: "a", ssh: { user: "new", port: 22 } } })).toEqual([]);
    expect(pool.up({ w1: { host: "B", nonce: "fresh", id: "2" } })).toEqual([]);
  });

  test.each([{ port: 2 }, { proxy: { host: "bastion" } }])("the same host with %j is another machine", (ssh) => {
    expect(brief(poolOf({ w1: "a" }).up({ w1: { host: "a", ssh, nonce: "other" } }))).toEqual([
      "replaced w1@a required",
    ]);
  });

  test("a failed replacement that is reverted visits only the newcomer, which cannot block the run", () => {
    const pool = poolOf({ w1: "a" });
    pool.up({ w1: "b" }, { steps: [] });
    expect(brief(pool.up({ w1: "a" }))).toEqual(["replaced w1@b wanted"]);
  });

  test("a name that returns after a failed removal has its old machine visited before the join", () => {
    const pool = poolOf({ w1: "a" });
    pool.up({}, { steps: ["replaced"] });
    expect(brief(pool.up({ w1: "b" }))).toEqual(["replaced w1@a precaution", "departed w1@a required"]);
  });

  test("with wipe false a predecessor is only stopped, and a removed machine is never wiped later", () => {
    const pool = poolOf({ w1: "a", w2: "b" });
    expect(brief(pool.up({ w1: "c" }, { wipe: false }))).toEqual(["replaced w1@a wanted stop"]);
    expect(planDestroy(pool.roster()).map(({ host }) => host)).toEqual(["c"]);
    expect(brief(pool.up({ w1: "c", w2: "d" }))).toEqual(["replaced w2@b precaution stop"]);
  });

  test("a machine that moves while offline is kept, and is judged when it is back", () => {
    const pool = poolOf({ w1: "a", w2: "x" });
    const visits = pool.up({ w1: { host: "b", offline: true } });
    expect(brief(visits)).toEqual(["departed w2@x required"]);
    expect(visits[0].keep).toEqual(["a"]);
    expect(brief(pool.up({ w1: "b" }))).toEqual(["replaced w1@a required"]);
  });

  test("departures that the roster forgot are counted", () => {
    const departures = { rosterId: "r", nextSerial: 7, list: [] };
    const memory = { rosterId: "r", nextSerial: 4, waiting: [{ serial: 1 }], nonces: {} };
    expect(planRelease({ which: "departed", wipe: true, departures, nonces: {}, keep: [] }, memory).forgotten).toBe(4);
  });

  const nodes = fc
    .tuple(fc.shuffledSubarray(["w1", "w2", "constructor"]), fc.shuffledSubarray([..."abcde"], { minLength: 3 }))
    .map(([names, hosts]) => Object.fromEntries(names.map((name, index) => [name, hosts[index]])));
  const runs = fc.array(fc.tuple(nodes, fc.constantFrom([], ["replaced"], ["replaced", "departed"])), { maxLength: 8 });

  test("whatever fails or is reverted, no listed machine is visited and no other is lost", () => {
    const property = fc.property(runs, nodes, (history, last) => {
      const pool = component();
      const used = new Set();
      for (const [listed, steps] of [...history, [last, ["replaced", "departed"]]]) {
        for (const host of Object.values(listed)) used.add(host);
        for (const { host, need } of pool.up(listed, { steps })) {
          expect(Object.values(listed)).not.toContain(host);
          if (need !== "precaution") used.delete(host);
        }
      }
      expect([...used].sort()).toEqual(Object.values(last).sort());
      expect(pool.up(last)).toEqual([]);
    });
    fc.assert(property, SEEDED);
  });

  test("whatever fails or is reverted, no earlier holder of a name is left running when the joins start", () => {
    const property = fc.property(runs, (history) => {
      const pool = component();
      const running = new Map();
      for (const [listed, steps] of history) {
        const visits = pool.up(listed, { steps });
        if (steps.length === 0) continue;
        for (const { host } of visits.filter(({ which }) => which === "replaced")) running.delete(host);
        for (const [name, host] of Object.entries(listed)) running.set(host, name);
        for (const name of Object.keys(listed)) expect([...running.values()].filter((n) => n === name)).toHaveLength(1);
        for (const { host } of visits) running.delete(host);
      }
    });
    fc.assert(property, SEEDED);
  });
});

describe("roster", () => {
  const noise = (seed, outputLength) => createHash("shake256", { outputLength }).update(seed).digest("base64");
  const fleet = (generation, keyOf) =>
    Object.fromEntries(
      Array.from({ length: 500 }, (_, index) => {
        const id = `${generation}-${index}`;
        const ssh = { user: "ubuntu", privateKey: keyOf(id), hostKey: `ssh-ed25519 ${noise(id, 32)}` };
        return [`worker-${index}`, { host: `ip-${id}.example.com`, id: noise(`i${id}`, 9), ssh }];
      }),
    );
  const sharedKey = () => noise("key", 2400);

  test("500 machines that are all replaced again and again fit, and the latest departures are kept", () => {
    let roster = emptyRoster("r");
    for (let generation = 0; generation < 5; generation++) {
      const listed = fleet(generation, sharedKey);
      const text = encodeRoster(nextRoster(roster, listed, true), roster.nextSerial);
      expect(text.length).toBeLessThanOrEqual(MEMORY_LIMIT);
      roster = decodeMemory(text);
      expect(roster.listed).toEqual(listed);
    }
    expect(roster.departures.length).toBeLessThanOrEqual(MAX_DEPARTURES);
    expect(roster.departures.slice(-500).map(({ ssh }) => ssh)).toEqual(
      Object.values(fleet(3, sharedKey)).map(({ ssh }) => ssh),
    );
  });

  test("logins that cannot fit are refused with advice", () => {
    const listed = fleet(0, (id) => noise(id, 2400));
    expect(() => encodeRoster(nextRoster(emptyRoster("r"), listed, true), 0)).toThrow(
      /500 listed.*share a private key/,
    );
  });

  test("a delete also visits a machine whose removal may have failed", () => {
    const pool = poolOf({ w1: "a", w2: "b" });
    pool.up({ w1: "a" }, { steps: [] });
    expect(planDestroy(pool.roster()).map(({ host, need }) => `${host} ${need}`)).toEqual([
      "a required",
      "b precaution",
    ]);
  });
});

describe("encoding", () => {
  test("packing keeps every string and writes a long one once", () => {
    const property = fc.property(fc.array(fc.string({ unit: "binary", maxLength: 200, size: "max" })), (texts) => {
      const packed = pack([texts, texts]);
      expect(unpack(JSON.parse(JSON.stringify(packed)))).toEqual([texts, texts]);
      expect(packed.texts).toEqual([...new Set(texts.filter((text) => text.length >= 100))]);
    });
    fc.assert(property, { ...SEEDED, numRuns: 50 });
  });

  test("format 1 stays readable, and a later one asks for an update", () => {
    const packed = { version: 1, texts: ["key"], body: '{"privateKey":{"$text":0}}' };
    expect(unpack(packed)).toEqual({ privateKey: "key" });
    expect(() => unpack({ ...packed, version: 2 })).toThrow(/Update the package/);
  });
});

test("the reset command names the way to the machine and no secret", () => {
  const ssh = { user: "ubuntu", port: 2222, password: "secret", proxy: { host: "2001:db8::2", password: "secret" } };
  expect(resetCommand({ host: "192.0.2.22" })).toBe("npx pulumi-kubeadm reset 192.0.2.22");
  expect(resetCommand({ host: "w1", ssh })).toBe(
    "npx pulumi-kubeadm reset w1 --user ubuntu --port 2222 --proxy 'root@[2001:db8::2]:22'",
  );
});

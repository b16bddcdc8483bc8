import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { whyNotDistrust } from "../../../lib/cluster/keys/dependents";
import { keysOf, withProviders } from "../../../lib/cluster/keys/encryption";
import {
  BRIDGE_FILE,
  KINDS,
  pemBlocks,
  RECORD_FILE,
  readKeyring,
  SIGNER_FILE,
} from "../../../lib/cluster/keys/keyring";
import { forOlderBackup } from "../../../lib/cluster/keys/phases";
import { grantWishes } from "../../../lib/cluster/keys/rotation";
import { recordOfNewCluster } from "../../../lib/cluster/keys/wishes";
import { seeded } from "../arbitraries";
import { Cut, fakeCluster, firstKeyring, wishes } from "./cluster";

const every = (text, kinds = KINDS) => Object.fromEntries(kinds.map((kind) => [kind, text]));
const KEY_OF = {
  encryptionKey: (files) => keysOf(files)[0],
  serviceAccountKey: (files) => files["sa.key"],
  certificateAuthority: (files) => files["etcd/ca.key"],
};

/** Runs that are cut off after so many calls each, and then one that is not. */
async function runs(cluster, rotate, cuts = []) {
  for (const cut of cuts) {
    cluster.cutIn = cut;
    await grantWishes(cluster.members, wishes(rotate)).catch((error) => expect(error).toBeInstanceOf(Cut));
  }
  cluster.cutIn = Infinity;
  return grantWishes(cluster.members, wishes(rotate));
}

async function distrusted(cluster, rotate, cuts) {
  cluster.workerMark = cluster.machines.cp1.ring.record.signers?.mark;
  return runs(cluster, { ...rotate, distrustOld: "1" }, cuts);
}

it("replaces just the keys that are asked for, with members that agree wherever runs are cut off", async () => {
  const cuts = fc.array(fc.nat(14), { maxLength: 3 });
  const rounds = fc.array(fc.tuple(fc.subarray([...KINDS], { minLength: 1 }), cuts), { minLength: 1, maxLength: 2 });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 3 }), rounds, cuts, async (count, rounds, lastCuts) => {
    const first = firstKeyring();
    const cluster = fakeCluster(count, first);
    const rotate = {};
    for (const [index, [kinds, cuts]] of rounds.entries())
      await runs(cluster, Object.assign(rotate, every(`${index}`, kinds)), cuts);
    const { files, record } = (await distrusted(cluster, rotate, lastCuts)).ring;
    for (const kind of KINDS) {
      expect(JSON.stringify(KEY_OF[kind](files)) !== JSON.stringify(KEY_OF[kind](first.files))).toBe(kind in rotate);
    }
    const trusted = ["ca.crt", "front-proxy-ca.crt", "etcd/ca.crt", "sa.pub"].map(
      (name) => pemBlocks(files[name]).length,
    );
    expect([...trusted, keysOf(files).length]).toEqual([1, 1, 1, 1, 1]);
    expect(pemBlocks(files[BRIDGE_FILE])).toHaveLength(
      rounds.filter(([kinds]) => kinds.includes("certificateAuthority")).length,
    );
    if (rotate.certificateAuthority) expect(files[SIGNER_FILE]).toBe(files["ca.crt"]);
    expect(record.change).toBeUndefined();
    for (const { running } of Object.values(cluster.machines)) expect(running["kube-apiserver"]).toEqual(files);
  });
  await fc.assert(property, seeded(25));
});

describe("a rotation", () => {
  it("takes a backup before it writes, and acts once for each text, also one that comes back", async () => {
    const cluster = fakeCluster(1);
    for (const text of ["a", " a\n", "b", "a", undefined]) await runs(cluster, { encryptionKey: text });
    expect([cluster.calls[0], cluster.backups]).toEqual(["begin", 2]);
  });

  it("is finished if its edit is undone after it has begun", async () => {
    const cluster = fakeCluster(3);
    cluster.cutIn = 3;
    await expect(grantWishes(cluster.members, wishes(every("1")))).rejects.toThrow(Cut);
    expect((await runs(cluster, {})).ring.record).toMatchObject({ change: undefined, trustsOld: KINDS });
  });

  it("does nothing for the texts that a cluster was made with", async () => {
    const rotate = { ...every("1"), distrustOld: "1" };
    const cluster = fakeCluster(1, { ...firstKeyring(), record: recordOfNewCluster(wishes(rotate)) });
    await runs(cluster, rotate);
    expect(cluster.calls).toEqual([]);
  });

  it("turns encryption on, with no old key to distrust", async () => {
    const cluster = fakeCluster(3, firstKeyring({ encrypted: false }));
    const { ring, warnings } = await runs(cluster, {}, [4]);
    expect([cluster.secrets, warnings]).toEqual([keysOf(ring.files), []]);
  });

  it("is not held up by the file that an undone encryptSecrets has left on one member", async () => {
    const ring = firstKeyring({ encrypted: false });
    const { "encryption.yaml": _, ...files } = ring.files;
    const cluster = fakeCluster(2, { ...ring, files });
    cluster.machines.cp1.ring = ring;
    await grantWishes(cluster.members, { ...wishes({ serviceAccountKey: "1" }), encrypts: false });
    expect(cluster.backups).toBe(1);
  });

  it("names the pods until a run has succeeded", async () => {
    const cluster = fakeCluster(1);
    const { generation } = (await runs(cluster, every("1"))).ring.record;
    const named = async (last) =>
      (await grantWishes(cluster.members, wishes(every("1")), last)).warnings.join().includes("web-1");
    expect([await named(0), await named(generation)]).toEqual([true, false]);
  });

  it("names the pods and Secrets that need the user, before and after the distrust", async () => {
    const cluster = fakeCluster(1);
    expect((await runs(cluster, every("1"))).warnings.join()).toMatch(
      /still trusted.*before that: shop\/web-1.*ci\/robot/,
    );
    expect((await distrusted(cluster, every("1"))).warnings.join()).toMatch(
      /^Restart these pods now: shop\/web-1.*ci\/robot.*another stack/,
    );
  });
});

describe("nothing is written", () => {
  async function expectRefusal(cluster, rotate, message) {
    cluster.calls = [];
    await expect(runs(cluster, rotate)).rejects.toThrow(message);
    expect(cluster.calls.filter((call) => call !== "follow")).toEqual([]);
  }

  it("for a distrust in the run of a rotation", () =>
    expectRefusal(fakeCluster(1), { serviceAccountKey: "1", distrustOld: "1" }, "Put it back for this run"));

  it("for a distrust while a node has not followed", async () => {
    const cluster = fakeCluster(1);
    await runs(cluster, every("1"));
    await expectRefusal(cluster, { ...every("1"), distrustOld: "1" }, '- w1: run pulumi up on "shop/prod/pool"');
  });

  it("where members have different keys", () => {
    const cluster = fakeCluster(2);
    cluster.machines.cp2.ring = firstKeyring();
    return expectRefusal(cluster, every("1"), "cp1 and cp2 have different keys");
  });

  it("where a CA's key is kept elsewhere", () => {
    const { "ca.key": _, ...files } = firstKeyring().files;
    return expectRefusal(fakeCluster(1, readKeyring(files)), every("1"), "needs ca.key");
  });

  it("where more than Secrets are encrypted", () => {
    const ring = firstKeyring();
    ring.files["encryption.yaml"] = ring.files["encryption.yaml"].replace('- "secrets"', '- "*.*"');
    return expectRefusal(fakeCluster(1, ring), { encryptionKey: "1" }, "covers more than Secrets");
  });
});

it.each([
  ["passes", { mark: "new", owner: "pool", created: "2020" }],
  ["passes", { mark: "none", owner: "", created: "2031" }],
  ["run pulumi up", { mark: "old", owner: "pool", created: "2031" }],
  ["pulumi-kubeadm/keys=new", { mark: "none", owner: "", created: "2020" }],
])("a distrust: %s, with the Node %o", (says, node) => {
  const refusal = whyNotDistrust({ node: [{ name: "n", ...node }] }, { signers: { mark: "new", since: "2030" } });
  expect(refusal ?? "passes").toContain(says);
});

describe("a backup", () => {
  it("from before a rotation lends only the key to its Secrets, until they are written again", async () => {
    const backup = firstKeyring();
    const before = fakeCluster(1, backup);
    await runs(before, every("1"));
    const { ring: present } = await distrusted(before, every("1"));
    const restored = forOlderBackup([backup, present], readKeyring(withProviders(keysOf(backup.files))));
    expect(keysOf(restored.files)).toEqual([...keysOf(present.files), ...keysOf(backup.files)]);

    const cluster = Object.assign(fakeCluster(3, restored), { secrets: keysOf(backup.files) });
    expect((await runs(cluster, { ...every("1"), distrustOld: "1" }, [1, 2])).ring.files).toEqual(present.files);
  });

  it("is restored with the new keys of a rotation that was cut off, also twice over", async () => {
    const backup = firstKeyring();
    const before = Object.assign(fakeCluster(3, backup), { cutIn: 3 });
    await expect(grantWishes(before.members, wishes(every("1")))).rejects.toThrow(Cut);
    const once = forOlderBackup([before.machines.cp3.ring, before.machines.cp1.ring], firstKeyring());
    const { ring } = await runs(fakeCluster(1, forOlderBackup([once], backup)), every("1"));
    expect(ring.files["ca.key"]).not.toBe(backup.files["ca.key"]);
    expect([keysOf(ring.files).length, ring.record.trustsOld, ring.record.signers]).toEqual([
      2,
      KINDS,
      expect.anything(),
    ]);
  });

  it("keeps lending its key, with a warning, while its Secrets cannot be written", async () => {
    const { ring: present } = await runs(fakeCluster(1), { encryptionKey: "1" });
    const restored = forOlderBackup([present], firstKeyring());
    const { members } = fakeCluster(1, restored);
    members.doChores = () => Promise.reject(new Error("A webhook refuses."));
    const outcome = await grantWishes(members, wishes({ encryptionKey: "1" }));
    expect(outcome).toEqual({
      ring: restored,
      warnings: [expect.stringMatching(/still has the backup's keys.*A webhook refuses/)],
    });
    await expect(grantWishes(members, wishes({ encryptionKey: "2" }))).rejects.toThrow("A webhook refuses.");
  });

  it("that is not older keeps its own keys", () =>
    expect(forOlderBackup([firstKeyring()], firstKeyring())).toBeUndefined());
});

it("refuses a record in a later format", () => {
  expect(() => readKeyring({ [RECORD_FILE]: '{"version":2}' })).toThrow(
    "format 2, and this version reads 1. Update the package",
  );
});

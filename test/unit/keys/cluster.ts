// Members that hold keyrings in memory, and check after every installation that they still understand each other.
import { createPublicKey, generateKeyPairSync } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { expect } from "vitest";
import { newProvider, PLAIN, providersOf, withProviders } from "../../../lib/cluster/keys/encryption";
import { AUTHORITIES, BRIDGE_FILE, filesOf, pemBlocks, readKeyring } from "../../../lib/cluster/keys/keyring";
import { revisionsOf } from "../../../lib/cluster/keys/wishes";

let made = 0;
const pem = (word) => `-----BEGIN CERTIFICATE-----\n${word}\n-----END CERTIFICATE-----\n`;

/** A CA's key is the text of its certificate, so that a test can tell which certificate it goes with. */
function authorities() {
  const pairs = AUTHORITIES.flatMap((name) => {
    const certificate = pem(`ca${made++}`);
    return ["crt", "key"].map((kind) => [`${name}.${kind}`, certificate]);
  });
  return Object.fromEntries(pairs);
}

export function firstKeyring({ encrypted = true } = {}) {
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "prime256v1" });
  return readKeyring({
    ...authorities(),
    "sa.key": privateKey.export({ type: "sec1", format: "pem" }),
    "sa.pub": publicKey.export({ type: "spki", format: "pem" }),
    ...withProviders(encrypted ? [newProvider(), PLAIN] : [PLAIN]),
  });
}

export const wishes = (rotate) => ({ revisions: revisionsOf(rotate), encrypts: true });

const publicHalf = (key) => createPublicKey(key).export({ type: "spki", format: "pem" });
const canRead = (files, provider) => providersOf(files).some((own) => isDeepStrictEqual(own, provider));

export class Cut extends Error {}

export function fakeCluster(count, ring = firstKeyring()) {
  const names = Array.from({ length: count }, (_, index) => `cp${index + 1}`);
  // `running` is what each pod read when it last started.
  const startedWith = (files) => ({ etcd: files, "kube-apiserver": files, "kube-controller-manager": files });
  const machines = Object.fromEntries(
    names.map((name) => [name, { ring, pending: [], running: startedWith(ring.files) }]),
  );
  const cluster = {
    machines,
    backups: 0,
    secrets: [providersOf(ring.files)[0]],
    workerMark: "none",
    cutIn: Infinity,
    calls: [],
  };

  function mayBeCut(call) {
    cluster.calls.push(call);
    if (cluster.cutIn-- === 0) throw new Cut();
  }

  function expectAgreement() {
    for (const signer of Object.values(machines)) {
      const signing = signer.running["kube-apiserver"];
      cluster.secrets.push(providersOf(signing)[0]);
      for (const { running } of Object.values(machines)) {
        const api = running["kube-apiserver"];
        for (const { files } of [signer.ring, { files: signing }]) {
          for (const name of AUTHORITIES) expect(pemBlocks(api[`${name}.crt`])).toContain(files[`${name}.key`]);
          expect(pemBlocks(running.etcd["etcd/ca.crt"])).toContain(files["etcd/ca.key"]);
        }
        for (const { "sa.key": key } of Object.values(signer.running).slice(1))
          expect(api["sa.pub"]).toContain(publicHalf(key));
        expect(cluster.secrets.filter((provider) => !canRead(api, provider))).toEqual([]);
      }
    }
    cluster.secrets = [...new Set(cluster.secrets.map((one) => JSON.stringify(one)))].map((text) => JSON.parse(text));
  }

  cluster.members = {
    read: async () =>
      names.map((member) => ({ member, ring: machines[member].ring, isPending: machines[member].pending.length > 0 })),
    requireAll: () => {},
    async begin(wantsAuthorities) {
      mayBeCut("begin");
      cluster.backups++;
      return wantsAuthorities ? { ...authorities(), [BRIDGE_FILE]: pem(`bridge${made++}`) } : {};
    },
    async install(name, given, { restarts }) {
      const machine = machines[name];
      mayBeCut(`write ${name}`);
      machine.ring = readKeyring(filesOf(given));
      machine.pending.push(...restarts);
      expectAgreement();
      mayBeCut(`restart ${name}`);
      for (const pod of machine.pending.splice(0)) if (pod in machine.running) machine.running[pod] = given.files;
      expectAgreement();
    },
    async doChores({ secretPrefix }) {
      mayBeCut("chores");
      if (secretPrefix) cluster.secrets = [providersOf(machines.cp1.running["kube-apiserver"])[0]];
      return "2030-01-01T00:00:00Z";
    },
    follow: async () => mayBeCut("follow"),
    dependents: async () => ({
      node: [{ name: "w1", created: "2029-01-01T00:00:00Z", mark: cluster.workerMark, owner: "shop/prod/pool" }],
      pod: ["shop/web-1"],
      tokenSecret: ["ci/robot"],
    }),
  };
  return cluster;
}

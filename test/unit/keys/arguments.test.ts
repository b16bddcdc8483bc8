// The arguments for keys, backups and hardening.
import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generateX25519Identity, identityToRecipient } from "age-encryption";
import { afterAll, describe, expect, it } from "vitest";
import { ageRecipient } from "../../../lib/cluster/backups/age-key";
import { bucketFolder } from "../../../lib/cluster/backups/settings";
import { readKeyring } from "../../../lib/cluster/keys/keyring";
import { wishesOf, wishProblems } from "../../../lib/cluster/keys/wishes";
import { prepareInput } from "../../../lib/cluster/steps/prepare/program";
import { summarize } from "../../../lib/cluster/steps/prepare/summary";
import { controlPlaneProblems } from "../../../lib/cluster/validate/control-plane";
import { UNKNOWN } from "../../../lib/validation/values";
import { privateKey as ed25519Key, lines } from "../arguments/arguments";
import { controlPlaneNode } from "../render/plans";
import { companyCa } from "./company-ca";

const folder = mkdtempSync(join(tmpdir(), "authorities-"));
afterAll(() => rmSync(folder, { recursive: true }));
const company = companyCa(folder);
const [own, other] = [company.intermediate("own"), company.intermediate("other")];
const leaf = readFileSync(company.employeeLogin()[1], "utf8");
const ageKey = await generateX25519Identity();

const plane = (args) =>
  lines(controlPlaneProblems({ version: "1.37.3", nodes: { a: { host: "192.0.2.1" } }, ...args }));
const ca = (more) => ({ certificateAuthority: { ...own, ...more } });
const s3 = (more, key = ageKey) => ({ etcdBackup: { ageKey: key, s3: { bucket: "backups", ...more } } });
const flag = (pod, name) => ({ [pod]: { extraArgs: [{ name, value: "/etc/kubernetes/pki/mine" }] } });
const pemOf = (key, more) => key.export({ type: "pkcs8", format: "pem", ...more });
const asSaved = (text) => `\uFEFF  ${text.replaceAll("\n", "\r\n  ")}\r\n`;

it.each([
  ["rotate.encryptionKey must be a string, not a number: put it in quotes", { rotate: { encryptionKey: 2 } }],
  ["rotate.distrustOld must be a string, not a boolean", { rotate: { distrustOld: true } }],
  ["did you mean serviceAccountKey?", { rotate: { serviceAccountKeys: "1" } }],
  ["encryptSecrets is false", { rotate: { encryptionKey: "1" }, encryptSecrets: false }],
  [
    "apiServer.extraArgs has encryption-provider-config",
    { rotate: { encryptionKey: "1" }, ...flag("apiServer", "encryption-provider-config") },
  ],
  [
    "has service-account-key-file",
    { rotate: { serviceAccountKey: "1" }, ...flag("apiServer", "service-account-key-file") },
  ],
  [
    "controllerManager.extraArgs has root-ca-file",
    { rotate: { certificateAuthority: "1" }, ...flag("controllerManager", "root_ca_file") },
  ],
  ["is not a PEM certificate", ca({ certificate: "./ca.crt" })],
  ["does not begin with the certificate of a CA", ca({ certificate: leaf + own.certificate })],
  ["holds a private key", ca({ certificate: own.certificate + own.privateKey })],
  ["is not the key of the first certificate", ca({ privateKey: other.privateKey })],
  ["is not a PEM private key", ca({ privateKey: own.privateKey.replaceAll("\n", " ") })],
  [
    "has a passphrase",
    ca({ privateKey: pemOf(createPrivateKey(own.privateKey), { cipher: "aes-256-cbc", passphrase: "word" }) }),
  ],
  ["is not a key that kubeadm signs with", ca({ privateKey: ed25519Key })],
  [
    "is not a key that kubeadm signs with",
    ca({ privateKey: pemOf(generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey) }),
  ],
  ["etcdBackup.ageKey is required with s3", { etcdBackup: { s3: { bucket: "backups" } } }],
  ["is a public key", s3({}, await identityToRecipient(ageKey))],
  ["damaged or cut off", s3({}, ageKey.slice(0, -1))],
  ["and not a path", s3({}, "~/key.txt")],
  ["give a folder in prefix", s3({ bucket: "s3://backups/prod" })],
  ["is not a plain folder", s3({ prefix: "a/../b" })],
  ["must start with https:// or http://", s3({ endpoint: "s3.example.com" })],
  ["has a login in it", s3({ endpoint: "https://me:word@s3.example.com" })],
  ["secretAccessKey is required with the key's other half", s3({ accessKeyId: "me" })],
  ["hardening must be cis", { hardening: "CIS" }],
  ["hardening needs signKubeletCertificates", { hardening: "cis", externalCloudProvider: true }],
  ["give an authentication-config of your own", { hardening: "cis", ...flag("apiServer", "oidc-issuer-url") }],
])("refuses what %s", (message, args) => {
  expect(plane(args)).toEqual([expect.stringContaining(message)]);
  expect(plane(args).join()).not.toMatch(/AGE-SECRET-KEY-1\w|word@/);
});

it.each([
  { rotate: { certificateAuthority: UNKNOWN }, ...ca({ privateKey: UNKNOWN }), hardening: UNKNOWN },
  s3({ accessKeyId: UNKNOWN, secretAccessKey: "word\n", prefix: "/prod/" }, UNKNOWN),
  { rotate: { certificateAuthority: "1" }, ...flag("apiServer", "oidc-ca-file") },
])("takes %#", (args) => expect(plane(args)).toEqual([]));

describe("values as editors save them", () => {
  it("give the same CA", () => {
    const saved = ca({
      certificate: asSaved(`Bag Attributes\n${own.certificate}`),
      privateKey: asSaved(own.privateKey),
    });
    expect([plane(saved), wishesOf({ args: saved })]).toEqual([[], wishesOf({ args: ca() })]);
  });

  it("give the public key that age derives, from the first of several", async () => {
    const saved = asSaved(`# created: today\n# public key: age1\n${ageKey}\n\n${await generateX25519Identity()}`);
    expect([plane(s3({}, saved)), ageRecipient(saved)]).toEqual([[], await identityToRecipient(ageKey)]);
  });

  it("give the same folder in the bucket", () => {
    expect(["/a//b/", "a/b", "", "/"].map((prefix) => bucketFolder({ args: s3({ prefix }) }))).toEqual([
      "backups/a/b",
      "backups/a/b",
      "backups",
      "backups",
    ]);
  });
});

it("keeps keys that nobody marked as secret out of a preview, and the age key off the machines", () => {
  const args = { ...ca(), ...s3({ accessKeyId: "me", secretAccessKey: "hunter2" }) };
  for (const secret of [own.privateKey.split("\n")[1], ageKey, "hunter2"])
    expect(summarize(args, {})).not.toContain(secret);
  const sent = prepareInput({ plan: controlPlaneNode(args), owner: "o", claim: "c" });
  expect([sent.includes(ageRecipient(ageKey)), sent.includes(ageKey)]).toEqual([true, false]);
});

it.each([
  [own, undefined, undefined],
  [other, "1", undefined],
  [other, undefined, "is not the cluster's CA"],
  [own, "1", "has the key that is in use"],
])("moves to the user's CA only by a rotation, and only to a new key (%#)", (given, text, message) => {
  const ring = readKeyring({
    "ca.crt": own.certificate + other.certificate,
    "ca.key": "",
    "front-proxy-ca.key": "",
    "etcd/ca.key": "",
  });
  const asked = wishesOf({ args: { certificateAuthority: given, rotate: { certificateAuthority: text } } });
  expect(wishProblems(ring, asked)).toEqual(message ? [expect.stringContaining(message)] : []);
});

it("does not go back to a CA that the bridge leads to", () => {
  const root = {
    certificate: readFileSync(company.rootFile, "utf8"),
    privateKey: readFileSync(company.rootFile.replace(/crt$/, "key"), "utf8"),
  };
  const keys = { "ca.key": "", "front-proxy-ca.key": "", "etcd/ca.key": "" };
  const ring = readKeyring({ ...keys, "ca.crt": own.certificate, "ca-bridge.pem": own.certificate });
  const asked = wishesOf({ args: { certificateAuthority: root, rotate: { certificateAuthority: "1" } } });
  expect(wishProblems(ring, asked)).toEqual([expect.stringContaining("is an earlier CA of this cluster")]);
});

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { workerPoolProblems } from "../../../lib/cluster/validate/worker-pool";
import { knownHostKey, withKnownHosts } from "../../../lib/ssh/known-hosts";
import { UNKNOWN } from "../../../lib/validation/values";
import { cluster, lines } from "../arguments/arguments";

const folder = mkdtempSync(join(tmpdir(), "known-hosts-"));
afterAll(() => rmSync(folder, { recursive: true }));
const [ONE, TWO, ECDSA] = ["ed25519", "ed25519", "ecdsa"].map((type, index) => {
  execFileSync("ssh-keygen", ["-q", "-t", type, "-N", "", "-C", "", "-f", join(folder, `${index}`)]);
  return readFileSync(join(folder, `${index}.pub`), "utf8").trim();
});

it.each([
  [`\uFEFF# mine\r\n\r\n  b.example.com,192.0.2.1\t${ONE} a comment\r\n`, "192.0.2.1", 22, ONE],
  [`Web.example.com ${ONE}`, "web.EXAMPLE.com", 22, ONE],
  [`a ${ONE}\n[a]:2222 ${TWO}`, "a", 2222, TWO],
  [`a ${ONE}`, "a", 2222, undefined],
  [`[2001:db8::1]:2222 ${ONE}`, "[2001:db8::1]", 2222, ONE],
  [`a ${ONE}\na ${ECDSA}`, "a", 22, ONE],
  [`a ${ONE}\na ${TWO}`, "a", 22, TWO],
  [`a ${ONE}\na ${ECDSA}\n@revoked * ${ONE}`, "a", 22, ECDSA],
  [`@cert-authority * ${ONE}`, "a", 22, undefined],
  [`a ${ONE.slice(0, -8)}`, "a", 22, undefined],
  [`w?.*.com,!w2.* ${ONE}`, "w1.example.com", 22, ONE],
  [`w?.*.com,!w2.* ${ONE}`, "w2.example.com", 22, undefined],
  [`192.0.2.1 ${ONE}`, "192.0.2.11", 22, undefined],
])("finds the key as OpenSSH reads the file (%#)", (text, host, port, key) => {
  expect(knownHostKey(text, host, port)).toBe(key);
});

it("reads the names that ssh-keygen has hashed", () => {
  const path = join(folder, "hashed");
  writeFileSync(path, `a ${ONE}\n[a]:2222 ${TWO}\n`);
  execFileSync("ssh-keygen", ["-H", "-f", path], { stdio: "pipe" });
  const text = readFileSync(path, "utf8");
  expect([text.slice(0, 3), knownHostKey(text, "a"), knownHostKey(text, "a", 2222), knownHostKey(text, "b")]).toEqual([
    "|1|",
    ONE,
    TWO,
    undefined,
  ]);
});

it("pins the bastion too, and lets a given key win", () => {
  const ssh = { hostKey: ECDSA, proxy: { host: "jump" } };
  expect(withKnownHosts("a", ssh, `a ${ONE}\njump ${TWO}`)).toEqual({
    hostKey: ECDSA,
    proxy: { host: "jump", hostKey: TWO },
  });
});

it.each([
  [{ knownHosts: "~/.ssh/known_hosts" }, "not its path"],
  [{ knownHosts: "x".repeat(2 ** 20 + 1) }, "is larger than 1 MiB"],
  [{ ssh: { port: 2222 } }, 'has no key for "[a]:2222"'],
  [{ ssh: { proxy: { host: "jump" } } }, 'has no key for "jump"'],
  [{ nodes: { b: { host: "b", ssh: { hostKey: TWO } }, c: { host: UNKNOWN } } }, undefined],
])("is refused where it would leave a machine unchecked (%#)", (args, message) => {
  const problems = lines(workerPoolProblems({ cluster, knownHosts: `a ${ONE}`, nodes: { a: { host: "a" } }, ...args }));
  expect(problems).toEqual(message ? [expect.stringContaining(message)] : []);
});

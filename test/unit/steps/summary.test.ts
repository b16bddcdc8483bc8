import { execFileSync } from "node:child_process";
import * as pulumi from "@pulumi/pulumi";
import fc from "fast-check";
import { expect, it } from "vitest";
import { maskSecrets, summarize } from "../../../lib/cluster/steps/prepare/summary";
import { awkwardText, seeded } from "../arbitraries";

const PASSWORD = "correct-horse";
const summary = async (group, node = {}) =>
  summarize(await maskSecrets(group).promise(), await maskSecrets(node).promise());

it("shows a node's settings over its group's, in one order", async () => {
  const group = { version: pulumi.output("1.37.3"), labels: { b: "group", a: "group" } };
  expect(await summary(group, { labels: { b: "node" } })).toBe(
    "# labels:\n#   a: group\n#   b: node\n# version: 1.37.3\n",
  );
});

it.each([
  ["a secret", { labels: { a: pulumi.secret(PASSWORD) } }],
  ["a secret in a list", { certSANs: ["a", pulumi.secret(PASSWORD)] }],
  ["a secret in a promise", { labels: Promise.resolve({ a: pulumi.secret(PASSWORD) }) }],
  ["a secret in an Output", { labels: pulumi.output({ a: pulumi.secret(PASSWORD) }) }],
  ["a key of a secret map", { labels: pulumi.secret({ [PASSWORD]: "a" }) }],
  ["a plain login", { ssh: { password: PASSWORD }, controlPlaneSsh: { privateKey: PASSWORD } }],
  ["a plain login in an Output", { ssh: pulumi.output({ password: PASSWORD }) }],
  ["a password in a URL", { httpProxy: { url: `http://me:p@${PASSWORD}@proxy:3128` } }],
  ["a file", { files: { "/etc/token": { content: PASSWORD } } }],
  ["a script", { preKubeadmCommands: [PASSWORD], maintenance: { script: PASSWORD } }],
  ["a registry's login", { registries: [{ config: JSON.stringify({ basic: { password: PASSWORD } }) }] }],
])("does not show %s, and is not secret itself", async (_, args) => {
  const text = await summary({ ...args, version: "1.37.3" });
  expect(text).toContain("version: 1.37.3");
  expect(text).not.toContain(PASSWORD);
  expect(await pulumi.isSecret(maskSecrets(args))).toBe(false);
});

it("changes with a plain file's text, and tells nothing of a secret one's", async () => {
  const of = (content) => summary({ files: { "/a": { content } } });
  expect(await of("one")).not.toBe(await of("two"));
  expect(await of(pulumi.secret("one"))).toBe(await of(pulumi.secret("two")));
});

it("is only comments to a shell, whatever the text", () => {
  const property = fc.property(awkwardText, awkwardText, (key, value) => {
    const command = `${summarize({ annotations: { [key]: value } }, {})}echo only`;
    expect(execFileSync("sh", ["-ec", command], { encoding: "utf8" })).toBe("only\n");
  });
  fc.assert(property, seeded(60));
});

it("fits in one argument of a Linux command, however much is set", () => {
  const labels = Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`key${at}`, "語".repeat(200)]));
  expect(Buffer.byteLength(summarize({ labels }, {}))).toBeLessThan(127 * 1024);
});

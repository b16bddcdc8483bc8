import { expect, it } from "vitest";
import { redactor, secretsOf } from "../../../lib/cli/redaction";
import { privateKey } from "../arguments/arguments";
import { fixture } from "../formats/fixtures";
import { workerNode } from "../render/plans";

it.each([
  ["joining with abcdef.0123456789abcdef now", "joining with [secret] now"],
  ["GET https://me:hunter2@mirror.example/a", "GET https://[secret]@mirror.example/a"],
  ["Authorization: Bearer eyJhbGci.eyJzdWIi.c2ln", "Authorization: Bearer [secret]"],
  ['{\\"password\\":\\"hunter2\\",\\"user\\":\\"me\\"}', '{\\"password\\":\\"[secret]\\",\\"user\\":\\"me\\"}'],
  ["--oidc-client-secret=hunter2 --v=2", "--oidc-client-secret=[secret] --v=2"],
  [`before\n${privateKey}after`, "before\n[secret]\nafter"],
  [`a key that the log cuts off: ${privateKey.slice(0, 60)}`, "a key that the log cuts off: [secret]"],
  ["kubelet started on 192.0.2.21", "kubelet started on 192.0.2.21"],
])("hides what looks like a secret in %j", (text, expected) => {
  expect(redactor([])(text)).toBe(expected);
  // A known secret that overlaps a pattern must not spoil its match.
  expect(redactor(["-----BEGIN", "password"])(text)).toBe(expected.replace("password", "[secret]"));
});

it("hides the texts of a node's arguments that its summary does not show, and no others", () => {
  const registry = JSON.parse(fixture("registry-basic.json"));
  const { password } = JSON.parse(registry.config).basic;
  const plan = workerNode({ registries: [registry], preKubeadmCommands: ["WORD=very-private /opt/my/program"] });
  const redact = redactor(secretsOf({ ssh: { password: "pw1" }, prepare: { plan }, summary: "# host: 192.0.2.21\n" }));
  expect(redact(`pw1 very-private ${password} /opt/my/program 192.0.2.21`)).toBe(
    "[secret] [secret] [secret] /opt/my/program 192.0.2.21",
  );
});

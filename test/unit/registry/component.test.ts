import * as pulumi from "@pulumi/pulumi";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { knownValue } from "../../../lib/pulumi/checked-arguments";
import { PrivateRegistry } from "../../../lib/registry/private-registry";
import { UNKNOWN } from "../../../lib/validation/values";

const ECR = "123456789012.dkr.ecr.eu-west-1.amazonaws.com";
const keys = { accessKeyId: "AKIA1", secretAccessKey: "hunter2" };
const registered = [];

beforeAll(async () => {
  const newResource = ({ type, name, inputs }) => {
    registered.push({ type, name, inputs });
    return { id: name, state: {} };
  };
  await pulumi.runtime.setMocks({ newResource, call: () => ({}) }, "project", "stack", true);
});

test.each([
  ["nothing", { host: "r.example" }, false],
  ["the instance role", { host: ECR, ecr: { env: { AWS_REGION: "eu-west-1" } } }, false],
  ["only a secret host", { host: pulumi.secret(ECR), ecr: {} }, false],
  ["a plain password", { host: "r.example", basic: { username: "u", password: "hunter2" } }, true],
  ["plain keys", { host: ECR, ecr: keys }, true],
  ["secret keys", { host: ECR, ecr: pulumi.secret(keys) }, true],
  ["a secret variable", { host: ECR, ecr: { env: { HTTPS_PROXY: pulumi.secret("http://u:p@proxy") } } }, true],
])("with %s, only the registry may be secret", async (_, args, secret) => {
  const { registry, host, pullPolicy } = new PrivateRegistry("r", args);
  expect(await Promise.all([registry, host, pullPolicy].map(pulumi.isSecret))).toEqual([secret, false, false]);
  expect(await knownValue(registry)).toMatchObject({ schemaVersion: 1, host: await knownValue(host) });
});

test("it registers itself alone, with none of its arguments", async () => {
  await knownValue(new PrivateRegistry("alone", { host: ECR, ecr: keys }).urn);
  expect(registered.filter(({ type, name }) => type !== "pulumi:pulumi:Stack" && name !== "r")).toEqual([
    { type: "pulumi-kubeadm:index:PrivateRegistry", name: "alone", inputs: {} },
  ]);
});

test("a preview knows the host and the policy before the keys exist", async () => {
  const later = pulumi.output(pulumi.unknown);
  const ecr = new PrivateRegistry("r", { host: ECR, ecr: { accessKeyId: later, secretAccessKey: later } });
  expect(await knownValue([ecr.registry, ecr.host, ecr.pullPolicy])).toEqual([
    UNKNOWN,
    ECR,
    expect.stringContaining("arn:aws:ecr:eu-west-1:123456789012"),
  ]);
});

test("only ECR has a pull policy", async () => {
  expect(await knownValue(new PrivateRegistry("r", { host: "r.example" }).pullPolicy)).toBeUndefined();
});

test("a session token is warned about once, without being shown", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  await knownValue(new PrivateRegistry("r", { host: ECR, ecr: { ...keys, sessionToken: "hunter3" } }).registry);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('PrivateRegistry "r": ecr.sessionToken expires')]]);
  expect(warn.mock.calls.join()).not.toContain("hunter");
});

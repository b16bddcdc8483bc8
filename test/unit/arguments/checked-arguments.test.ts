import * as pulumi from "@pulumi/pulumi";
import { beforeAll, expect, it } from "vitest";
import { controlPlaneProblems } from "../../../lib/cluster/validate/control-plane";
import { checkArguments, knownValue } from "../../../lib/pulumi/checked-arguments";
import { UNKNOWN } from "../../../lib/validation/values";

let resource: pulumi.Resource;
beforeAll(async () => {
  await pulumi.runtime.setMocks(
    { newResource: ({ inputs }) => ({ id: "id", state: inputs }), call: () => ({}) },
    "p",
    "s",
    true,
  );
  resource = new pulumi.ComponentResource("test:index:Thing", "thing");
});

const unknown = () => pulumi.output(pulumi.unknown).apply(String);
const valid = { version: "1.37.3", nodes: { a: { host: "192.0.2.1" } } };
const check = (args) => checkArguments(resource, "ControlPlane", "prod", { ...valid, ...args }, controlPlaneProblems);
const message = (args) => check(args).catch((error) => error.message);

it("resolves Outputs and promises at any depth", async () => {
  const input = { a: pulumi.output([Promise.resolve(1), { b: pulumi.secret("x") }]), c: [], d: null };
  expect(await knownValue(input)).toEqual({ a: [1, { b: "x" }], c: [], d: null });
});

it("marks only what a preview does not know", async () => {
  const input = { a: unknown(), b: pulumi.output({ c: unknown(), d: 1 }), e: pulumi.output(undefined) };
  expect(await knownValue(input)).toEqual({ a: UNKNOWN, b: { c: UNKNOWN, d: 1 }, e: undefined });
});

it("passes valid arguments with unknown values", async () => {
  await expect(check({ version: unknown() })).resolves.toBeUndefined();
});

it("rejects for the resource, without a stack trace, beside unknown values", async () => {
  const error = await check({ nodes: { A: { host: unknown() } } }).catch((thrown) => thrown);
  expect(error.message).toBe('ControlPlane "prod": nodes.A is not a valid Node name: write "a"');
  expect([pulumi.ResourceError.isInstance(error), error.hideStack, error.resource === resource]).toEqual([
    true,
    true,
    true,
  ]);
});

it("hides a secret and what is worked out from it, and shows other values", async () => {
  const text = await message({
    nodeSubnet: pulumi.secret("198.51.100.7/24"),
    ssh: pulumi.secret({ port: 99999 }),
    version: "latest",
  });
  expect(text).toContain("nodeSubnet is [secret], which has host bits set: write [secret]");
  expect(text).not.toMatch(/198\.51|99999/);
  expect(text).toContain('"latest"');
});

it("hides a secret that another value's problem mentions", async () => {
  const text = await message({ podSubnet: pulumi.secret("192.0.0.0/16") });
  expect(text).toContain('nodes.a.host is "192.0.2.1", inside podSubnet ([secret])');
});

it("hides a secret that a message repeats without quotes", async () => {
  const echo = ({ token }) => [{ path: ["token"], message: `is ${token}, which is wrong` }];
  await expect(checkArguments(resource, "Kind", "n", { token: pulumi.secret("abc") }, echo)).rejects.toThrow(
    "token is [secret], which is wrong",
  );
});

it("names a whole resource given in place of its output", async () => {
  expect(await message({ registries: [resource] })).toContain(": registries[0] is a whole resource");
});

it("names an Output that was pasted into a string", async () => {
  expect(await message({ owner: `team/${pulumi.output("a")}` })).toContain("use pulumi.interpolate");
});

it("names an argument that contains itself", async () => {
  const loop: Record<string, unknown> = {};
  loop.again = loop;
  expect(await message({ containerdConfig: loop })).toContain("containerdConfig.again contains itself");
});

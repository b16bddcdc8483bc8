// The resources, under mocks that run a create the way local.Command does. No create here dials anything.
import { execFileSync } from "node:child_process";
import * as pulumi from "@pulumi/pulumi";
import { beforeAll, expect, test } from "vitest";
import { claimStep, noticeStep, retireStep, rosterStep } from "../../../lib/cluster/commands/from-state";
import { releaseStep } from "../../../lib/cluster/commands/from-package";
import { encodeMemory } from "../../../lib/cluster/records/memory";

const inputsOf = {};
const savedStdout = {};
const resolved = (output) => new Promise((resolve) => output.apply(resolve));
const plain = (value) => (pulumi.runtime.isRpcSecret(value) ? value.value : value);

beforeAll(() =>
  pulumi.runtime.setMocks({
    call: () => ({}),
    newResource({ name, inputs }) {
      inputsOf[name] = inputs;
      const create = () =>
        execFileSync(inputs.interpreter[0], [...inputs.interpreter.slice(1), inputs.create], {
          input: plain(inputs.stdin),
          env: { PATH: process.env.PATH, ...inputs.environment },
          encoding: "utf8",
        });
      return { id: name, state: { ...inputs, stdout: savedStdout[name] ?? (inputs.create ? create() : "") } };
    },
  }),
);

test("a claim is random, keeps the owner's text and is no secret", async () => {
  const [one, two] = ["one", "two"].map((name) => claimStep(name, 'it\'s/"my"/$pool', {}));
  expect(await resolved(one)).toEqual({
    claim: expect.stringMatching(/^[0-9a-f]{32}$/),
    defaultOwner: 'it\'s/"my"/$pool',
  });
  expect(await resolved(one.claim)).not.toBe(await resolved(two.claim));
  expect(await pulumi.isSecret(one)).toBe(false);
});

test("logins are only on a secret stdin, which does not depend on the order of the machines", async () => {
  const machine = { host: "127.0.0.1", offline: true, ssh: { password: "hunter2" } };
  const rosters = [
    rosterStep(
      "forward",
      { claim: "c", wipe: true, digests: { a: "1", b: "2" }, machines: { a: machine, b: machine } },
      {},
    ),
    rosterStep(
      "backward",
      { claim: "c", wipe: true, digests: { b: "2", a: "1" }, machines: { b: machine, a: machine } },
      {},
    ),
  ];
  for (const { memory } of rosters) expect((await resolved(memory)).departures).toEqual([]);
  const { stdin, ...visible } = inputsOf.forward;
  expect(pulumi.runtime.isRpcSecret(stdin)).toBe(true);
  expect(stdin).toEqual(inputsOf.backward.stdin);
  expect(JSON.stringify(visible)).not.toContain("hunter2");
});

test("a release gives the warnings of this run and not those of an earlier one", async () => {
  const gone = { serial: 0, name: "w2", host: "127.0.0.1", offline: true, removed: true };
  const departures = { rosterId: "r", nextSerial: 1, list: [gone] };
  const args = pulumi.output({
    step: "release",
    which: "departed",
    claim: "c",
    wipe: true,
    departures,
    nonces: {},
    keep: [],
  });
  expect(await resolved(releaseStep("now", args, {}).warnings)).toEqual([expect.stringMatching(/^w2 .* not wiped/)]);
  savedStdout.earlier = encodeMemory({ warnings: ["old"], madeAt: performance.timeOrigin - 1 });
  expect(await resolved(releaseStep("earlier", args, {}).warnings)).toEqual([]);
  expect(inputsOf.now.delete).toBeUndefined();
});

const commandsOf = (name) =>
  Object.fromEntries(Object.entries(inputsOf[name]).filter(([key]) => /create|update|delete/.test(key)));

test("retire can tell its create from an update", async () => {
  const drain = { timeoutSeconds: 600, force: false };
  savedStdout.retire = "";
  await resolved(retireStep("retire", { claim: "c", owner: "o", members: {}, drain, nodeCount: 1 }, {}).id);
  expect(commandsOf("retire")).toEqual({
    create: "create",
    update: "update",
    delete: "delete",
  });
});

test("a notice runs only on delete", async () => {
  const controlPlane = { claim: "cp", clusterId: "id", members: {} };
  await resolved(noticeStep("notice", { claim: "c", controlPlane }, {}).id);
  expect(commandsOf("notice")).toEqual({ delete: "delete" });
});

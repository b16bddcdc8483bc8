// The resources, under mocks that run a create the way local.Command does. No create here dials anything.

import { execFileSync } from "node:child_process";
import * as pulumi from "@pulumi/pulumi";
import { beforeAll, expect, test, vi } from "vitest";
import { nodePlan } from "../../../lib/cluster/plan/plan";
import { encodeMemory } from "../../../lib/cluster/records/memory";
import { claimStep } from "../../../lib/cluster/steps/claim/resource";
import { noticeStep } from "../../../lib/cluster/steps/notice/resource";
import { releaseStep } from "../../../lib/cluster/steps/release/resource";
import { retireStep } from "../../../lib/cluster/steps/retire/resource";
import { emptyRoster } from "../../../lib/cluster/steps/roster/memory";
import { rosterStep } from "../../../lib/cluster/steps/roster/resource";
import { workerNode } from "../render/plans";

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

const CLAIM = { ownership: pulumi.output({ claim: "c", owner: "o" }), packageInterpreter: ["node", "-e", ""] };
const CLUSTER = { members: {}, clusterId: "id", controlPlaneClaim: "cp", isProtected: () => false };

/** A pool of offline machines. */
function pool(name, nodeNames = []) {
  const { role, cluster } = workerNode();
  const plan = { role, cluster, args: {} };
  const node = { host: "127.0.0.1", offline: true, ssh: { password: "hunter2" } };
  const nodePlans = new Map(nodeNames.map((one) => [one, pulumi.output(nodePlan(plan, one, node))]));
  return { name, role, args: {}, plan: pulumi.output(plan), nodePlans };
}

test("a claim is random, keeps the owner's text and is no secret", async () => {
  const [one, two] = ['it\'s/"my"/$pool', "two"].map((name) => claimStep(pool(name)).ownership);
  expect(await resolved(one)).toEqual({
    claim: expect.stringMatching(/^[0-9a-f]{32}$/),
    owner: 'project/stack/it\'s/"my"/$pool',
  });
  expect(await resolved(one.claim)).not.toBe(await resolved(two.claim));
  expect(await pulumi.isSecret(one)).toBe(false);
});

test("logins are only on a secret stdin, which does not depend on the order of the machines", async () => {
  const rosters = [rosterStep(pool("forward", ["a", "b"]), CLAIM), rosterStep(pool("backward", ["b", "a"]), CLAIM)];
  for (const { memory } of rosters) expect((await resolved(memory)).departures).toEqual([]);
  const { stdin, ...visible } = inputsOf["forward/roster"];
  expect(pulumi.runtime.isRpcSecret(stdin)).toBe(true);
  expect(stdin).toEqual(inputsOf["backward/roster"].stdin);
  expect(JSON.stringify(visible)).not.toContain("hunter2");
});

test("a release gives the warnings of this run and not those of an earlier one", async () => {
  const warn = vi.spyOn(pulumi.log, "warn").mockResolvedValue();
  const roster = { memory: pulumi.output(emptyRoster("r")) };
  const leavers = { membership: { claim: "c", member: { name: "cp1", host: "127.0.0.1" }, nodes: [] }, keep: [] };
  for (const [name, madeAt] of Object.entries({ earlier: performance.timeOrigin - 1, now: Date.now() })) {
    savedStdout[`${name}/release-departed`] = encodeMemory({ warnings: [name], madeAt });
    await resolved(releaseStep(pool(name), "departed", { claim: CLAIM, roster, leavers }).stdout);
  }
  await vi.waitFor(() => expect(warn).toHaveBeenCalled());
  expect(warn.mock.calls.map(([text]) => text)).toEqual(["now"]);
  expect(inputsOf["now/release-departed"].delete).toBeUndefined();
});

const commandsOf = (name) =>
  Object.fromEntries(Object.entries(inputsOf[name]).filter(([key]) => /create|update|delete/.test(key)));

test("retire can tell its create from an update", async () => {
  savedStdout["pool/retire"] = "";
  await resolved(retireStep(pool("pool"), CLAIM, CLUSTER, { after: [] }).id);
  expect(commandsOf("pool/retire")).toEqual({ create: "create", update: "update", delete: "delete" });
});

test("a notice runs only on delete", async () => {
  await resolved(noticeStep(pool("pool"), CLAIM, CLUSTER, { after: [] }).id);
  expect(commandsOf("pool/notice")).toEqual({ delete: "delete" });
});

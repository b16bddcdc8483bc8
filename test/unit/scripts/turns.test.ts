import { describe, expect, it } from "vitest";
import { attemptOn, holdsOn, runOn } from "./machine";

const STOPPED = { status: 1, failure: [expect.stringContaining("this step stopped")] };
const POOL = "joined cp1; ROLE=worker; members w1 w2; unlist w1; read_nodes; open_ledger";
const LEDGER = expect.stringMatching(/^apply ConfigMap\/pulumi-kubeadm-/);

it.each([
  ["nothing happens", "", false],
  ["its connection closes", "rmdir $ROOT/proc/self", true],
  ["a later step waits for its lock", "(take_turn node)", true],
  ["a later step waits for another lock", "(take_turn other)", false],
])("a step's run is over or not when %s", (_, event, over) => {
  expect(holdsOn("wipe", "take_turn node", event, "run_is_over")).toBe(over);
});

it.each([
  ["another step shares", "(take_turn node ours)", false],
  ["a latecomer, after a later run, shares", "(take_turn node); (take_turn node ours)", true],
  ["a step of version 1 takes", "echo theirs >$TURN_FILE", true],
])("a run is over or not when %s its turn", (_, event, over) => {
  expect(holdsOn("wipe", "take_turn node ours", event, "run_is_over")).toBe(over);
});

describe("a step whose turn in the ledger has passed", () => {
  it.each([
    ["save the ledger", "pool admit", "save_ledger", [LEDGER]],
    ["remove a dead node", "pool admit", "role_remove_dead w1", expect.arrayContaining(["delete Node/w1", LEDGER])],
    [
      "drain a live one",
      "pool admit",
      "remove_live w1",
      expect.arrayContaining(["cordon w1", "delete Node/w1", LEDGER]),
    ],
    [
      "remove an etcd member",
      "control-plane admit",
      "members cp1 cp2 cp3; ROLE=control-plane; role_remove_dead cp3",
      expect.arrayContaining(["etcd remove 192.0.2.13"]),
    ],
  ])("cannot %s, as it could before", (_, program, call, calls) => {
    expect(runOn(program, POOL, call).calls).toEqual(calls);
    expect(attemptOn(program, POOL, "later_run_opens_ledger", call)).toMatchObject({
      ...STOPPED,
      calls: [],
    });
  });

  it("leaves its cordon to the later run, and the Node in place", () => {
    const during = "evict_all() { BLOCKERS=''; later_run_opens_ledger; }";
    expect(attemptOn("pool admit", POOL, during, "remove_live w1")).toMatchObject({ ...STOPPED, calls: ["cordon w1"] });
  });
});

it("a step that cannot read whose turn it is removes nothing", () => {
  expect(attemptOn("pool admit", POOL, "failing read_ledger_turn; role_remove_dead w1")).toMatchObject({
    ...STOPPED,
    calls: [],
  });
});

it("a write to the ledger names the version whose turn was read, and none for a new ledger", () => {
  const saved = (given) => JSON.parse(runOn("pool admit", given, POOL, "save_ledger; cat $WORK/ledger.json").stdout);
  expect(saved("").metadata.resourceVersion).toBe("7");
  expect(saved("LEDGER_IS=missing").metadata).not.toHaveProperty("resourceVersion");
});

it.each(["", "shop/db-0 is still stopping"])(
  "a drain that is cut off with %j left lifts its cordon and removes nothing",
  (left) => {
    const outcome = attemptOn("pool admit", POOL, `evict_all() { BLOCKERS='${left}'; end_run; }; remove_live w1`);
    expect(outcome).toMatchObject({ ...STOPPED, calls: ["cordon w1", "uncordon w1"] });
  },
);

describe("a fence", () => {
  const fence = (name) => `ValidatingAdmissionPolicyBinding/pulumi-kubeadm-removed.${name}`;

  it("goes up before the Node of an unlisted name is deleted, and not for a name that is still listed", () => {
    expect(runOn("pool admit", POOL, "delete_nodes w1 w2").calls.slice(0, 2)).toEqual([
      `apply ValidatingAdmissionPolicy/pulumi-kubeadm-removed ${fence("w1")}`,
      "delete Node/w1 Node/w2",
    ]);
  });

  it("refuses one name, and only to kubelets", () => {
    const { stdout } = runOn("pool admit", "fence_policy; fence_binding w1.example.com");
    const [policy, binding] = stdout.split("\n").map((line) => JSON.parse(line));
    expect(policy.spec.validations[0].expression).toBe('!("system:nodes" in request.userInfo.groups)');
    expect(binding.spec).toMatchObject({
      policyName: policy.metadata.name,
      validationActions: ["Deny"],
      matchResources: { resourceRules: [{ operations: ["CREATE"], resourceNames: ["w1.example.com"] }] },
    });
  });

  it.each([
    ["w1", 500, ["w1"]],
    ["w1.example.com w10", 500, ["w1.example.com", "w10"]],
    ["w2", 500, []],
    ["w2", 2, ["w1"]],
  ])("is lifted for the names %j, and beyond the newest %i", (names, kept, lifted) => {
    const code = `FENCES=(pulumi-kubeadm-removed.{w1,w10,w1.example.com}) KEPT_FENCES=${kept}; lift_fences ${names}`;
    expect(runOn("pool admit", code).calls).toEqual(lifted.length > 0 ? [`delete ${lifted.map(fence).join(" ")}`] : []);
  });
});

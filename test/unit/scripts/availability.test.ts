import { describe, expect, it } from "vitest";
import { attemptOn, holdsOn, runOn } from "./machine";

const POOL = "joined cp1; ROLE=worker; members w1 w2 w3";
const UNWIRED = "ready=False 'message=container runtime network not ready: x'";

it("counts no node as unavailable while the whole cluster waits for a pod network", () => {
  const waiting = `for name in w1 w2 w3; do node $name ${UNWIRED}; done`;
  expect(runOn("pool admit", POOL, waiting, "read_nodes; count_unavailable; echo $ROOM").stdout).toBe("1");
});

describe("admit", () => {
  const plan = (given) => attemptOn("pool admit", POOL, given, `check_and_plan; echo "\${DEAD[*]}|\${REPLACED[*]}"`);
  const NEW_W1 = "listed w1 nonce=new cluster= address=192.0.2.31";

  it.each([
    ["an unlisted node that runs", "unlist w1", "|"],
    ["an unlisted node that is silent", "unlist w1; node w1 ready=Unknown", "w1|"],
    ["an unlisted node that is only not Ready", "unlist w1; node w1 ready=False", "|"],
    ["an offline node that is silent", "offline w1; node w1 ready=Unknown", "|"],
    ["a running node whose name a new machine has", NEW_W1, "|w1"],
    ["a reimaged machine", "listed w1 nonce=new cluster=", "w1|"],
    ["a member that a restored ledger knows by another nonce", "entry w1 nonce=earlier", "|"],
    ["such a member at another address", "listed w1 nonce=new address=192.0.2.31", "|w1"],
    ["the machine that ran init, whose facts name no cluster", "listed w1 nonce=nonce-cp1 cluster=", "|"],
    ["a member whose facts are from before its own join", "listed w1 cluster= prepared=2025-01-01T00:00:00Z", "|"],
    ["a reimaged machine whose facts have no time", "listed w1 nonce=new cluster= prepared=", "w1|"],
  ])("sorts %s into dead|replaced", (_, given, expected) => {
    expect(plan(given)).toMatchObject({ status: 0, stdout: expected });
  });

  it("removes nothing on stale facts", () => {
    const stale = "listed w1 nonce=old cluster= prepared=2025-01-01T00:00:00Z; unlist w2; node w2 ready=Unknown";
    expect(attemptOn("pool admit", POOL, stale, "step_admit")).toMatchObject({ status: 1, calls: [] });
  });

  it.each([
    ["all are up", "", true],
    ["one is down", "node w2 ready=False", false],
    ["one has lost the pod network that the others have", `node w2 ${UNWIRED}`, false],
    ["one has lost its Node", "no_node w2", false],
    ["one that is down has never been in service", "entry w2 stamp=; node w2 ready=False", true],
    ["one that is down has changes that may mend it", "listed w2 stamp=new; node w2 ready=False", true],
    ["one that is down is unlisted", "unlist w2; node w2 ready=Unknown", true],
    ["the user has cordoned one that has changes", "listed w2 stamp=new; node w2 cordoned=true", false],
    ["a run that was cut off has cordoned one", "node w2 cordoned=true note=true", true],
    ["that one is offline", "offline w2; node w2 cordoned=true note=true", false],
    ["it is down itself, and so is another", "node w1 ready=False; node w2 ready=False", true],
    ["one of two allowed is both offline and down", "MAX_UNAVAILABLE=2; offline w2; node w2 ready=Unknown", true],
    ["two of two allowed are out", "MAX_UNAVAILABLE=2; offline w2; node w3 cordoned=true", false],
  ])("lets w1 be drained or not when %s", (_, given, allowed) => {
    const failure = allowed ? [] : [expect.stringContaining("w1 would have to be drained")];
    expect(plan(`listed w1 stamp=new drain=yes; ${given}`)).toMatchObject({ status: allowed ? 0 : 1, failure });
  });

  it("reports the nodes that are to go first", () => {
    const { reports } = runOn("pool admit", POOL, "node w2 ready=False; node w3 cordoned=true; step_admit");
    expect(reports.filter((line) => line.startsWith("unavailable="))).toEqual(["unavailable=w2", "unavailable=w3"]);
  });

  it("lifts the cordon of an undone removal, and no other", () => {
    const cordons = "node w1 cordoned=true note=removal; node w2 cordoned=true note=true; node w3 cordoned=true";
    expect(runOn("pool admit", POOL, cordons, "read_nodes; lift_removal_cordons").calls).toEqual(["uncordon w1"]);
  });
});

it.each([
  [1, 3, "", "w1"],
  [2, 3, "", "w1 w2"],
  [3, 2, "", "w1 w2"],
  [2, 3, "node w4 ready=False", "w1"],
  [2, 3, "offline w4", "w1"],
  [1, 3, "node w4 cordoned=true", ""],
  [1, 3, "node w3 cordoned=true", "w3"],
  [1, 3, "node w4 ready=False; entry w2 stamp=", "w2"],
])("with maxUnavailable %i, %i lanes and `%s`, a removal of w1 to w3 begins with %j", (max, lanes, given, batch) => {
  const code = `MAX_UNAVAILABLE=${max} LANES=${lanes}; if choose_batch w1 w2 w3; then echo "yes \${BATCH[*]}"; fi`;
  expect(runOn("pool admit", POOL, "members w4", given, code).stdout).toBe(batch && `yes ${batch}`);
});

describe("a worker that is to drain itself", () => {
  const WORKER = "joined w1; members w1 w2";
  const RIVAL = "cordon() { node w2 cordoned=true note=true; patch_node w1 'cordoned\":\"true'; }";

  it.each([
    ["there is room", "", true, ["cordon w1"]],
    ["another is down", "node w2 ready=Unknown", false, []],
    ["another is cordoned", "node w2 cordoned=true", false, []],
    ["it is unavailable already", "node w1 cordoned=true; node w2 ready=False", true, []],
    ["another cordons itself at the same moment", RIVAL, false, ["cordon w1", "uncordon w1"]],
    ["there is room for both", `${RIVAL}; MAX_UNAVAILABLE=2`, true, ["cordon w1"]],
    ["the API is down", "API_IS=down", false, []],
  ])("goes on or holds back when %s", (_, given, goesOn, calls) => {
    const stdout = goesOn ? "on" : "";
    expect(runOn("worker", WORKER, given, "if cordon_if_room; then echo on; fi")).toMatchObject({ stdout, calls });
  });

  it.each([
    ["a node that another lane has in hand", "node w2 cordoned=true note=true", true],
    ["the user's cordon", "node w2 cordoned=true", false],
  ])("waits ten minutes or not for %s", (_, given, waits) => {
    const clears = "sleep() { SECONDS=$((SECONDS + 200)); ((SECONDS < 600)) || node w2 cordoned=; }";
    const full = "members w3; node w3 ready=False; LEDGER[max-unavailable]=2";
    expect(holdsOn("worker", WORKER, full, given, clears, "(await_room) || ! rm $WORK/failure")).toBe(waits);
  });
});

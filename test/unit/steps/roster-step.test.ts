import { describe, expect, test } from "vitest";
import { decodeMemory } from "../../../lib/cluster/records/memory";
import { canRunSshd } from "../ssh/sshd";
import { EMPTY_ROSTER, fromStateOverSsh } from "./from-state";

describe.runIf(canRunSshd())("against sshd", () => {
  const { machines, calls, recording, step } = fromStateOverSsh();
  const CLAIMING = "claim $NODE_NAME $OWNER $FORMER_CLAIM>$CLAIM/$HOLDER";
  const remote = (ending = "echo result=wiped") =>
    recording(
      {
        step_wipe: "$MODE $NODE_NAME $CLAIM/$HOLDER [$DOOMED_CLUSTER]",
        step_claim: CLAIMING,
        step_claim_pool: CLAIMING,
        step_retire: "retire $NODE_NAME $CLAIM/$HOLDER",
      },
      ending,
    );
  const LIVES_ON = "echo result=inspected; [ $NODE_NAME = cp2 ] && echo livesOn=yes; true";
  const roster = (more = {}) => ({
    step: "roster",
    owner: "o",
    machines: { w1: machines.live },
    remote: remote(),
    ...more,
  });
  const retire = (more = {}) => {
    const drain = { timeoutSeconds: 1, force: false };
    return {
      step: "retire",
      owner: "o",
      members: { cp1: machines.live },
      nodeCount: 1,
      drain,
      remote: remote(),
      ...more,
    };
  };

  test("a new roster claims each machine that is not offline, and dials none in later runs", async () => {
    const request = roster({ machines: { w1: machines.live, w2: { ...machines.live, offline: true } } });
    const first = await step("create", request);
    const second = await step("create", request, first.stdout);
    const { id } = decodeMemory(first.stdout);
    expect(decodeMemory(second.stdout)).toMatchObject({ id, claim: "c1", revision: 2 });
    expect(calls()).toEqual([`claim w1 o >c1/${id}`]);
  });

  test.each([
    ["dead", "unreachable"],
    ["refusing", "refused the login"],
  ])("a new roster fails on a %s machine, and remembers nothing", async (kind, reason) => {
    const outcome = await step("create", roster({ machines: { w1: machines.live, w2: machines[kind] } }));
    expect(outcome).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(`w2 \\(.*${reason}`) });
  });

  test("a roster whose claim was replaced hands its machines to the new one", async () => {
    const first = await step("create", roster(), EMPTY_ROSTER);
    await step("create", roster({ claim: "c2" }), first.stdout);
    expect(calls()).toEqual(["claim w1 o c1>c2/r1"]);
  });

  test("a roster notes an undone edit, also across a removal", async () => {
    let memory = EMPTY_ROSTER;
    for (const more of [{ digests: { w1: "a" } }, { machines: {} }, { digests: { w1: "a" } }])
      memory = (await step("create", roster(more), memory)).stdout;
    expect(decodeMemory(memory).history.w1.returnedIn).toBe(3);
  });

  test.each([
    ["destroy", "no machine has another claim", "echo result=wiped"],
    ["leave", "one says that the cluster lives on", LIVES_ON],
  ])("a control plane's delete has the mode %s when %s", async (mode, _, ending) => {
    const listed = { cp1: machines.live, cp2: machines.live };
    await step("delete", roster({ role: "control-plane", machines: listed, remote: remote(ending) }), EMPTY_ROSTER);
    const expected = ["inspect", mode].flatMap((mode) => [`${mode} cp1 c1/r1 []`, `${mode} cp2 c1/r1 []`]);
    expect(calls()).toEqual(expected.sort());
  });

  describe("a pool's delete", () => {
    const notice = ({ ending, claim = "c1" } = {}) => {
      const controlPlane = { claim: "cp", clusterId: "the-cluster", members: { cp2: machines.live } };
      return step("delete", { step: "notice", claim, controlPlane, remote: remote(ending) });
    };
    const leaves = async () => {
      expect(await step("delete", roster(), EMPTY_ROSTER)).toMatchObject({ status: 0 });
      return calls().filter((call) => call.includes("w1"));
    };
    const [DOOMED, STAYING] = ["leave w1 c1/r1 [the-cluster]", "leave w1 c1/r1 []"];

    test("names the cluster as doomed, once, after a notice that retire has not taken back", async () => {
      await notice();
      expect(await leaves()).toEqual([DOOMED]);
      expect(await leaves()).toEqual([STAYING, DOOMED]);
    });

    test.each([
      ["without a notice", []],
      ["after another pool's notice", [() => notice({ claim: "c2" })]],
      ["when the control plane lives on", [() => notice({ ending: LIVES_ON })]],
      ["after retire", [notice, () => step("delete", retire())]],
      ["after a retire that failed", [notice, () => step("delete", retire({ members: { cp1: machines.dead } }))]],
    ])("names no cluster %s", async (_, before) => {
      for (const earlier of before) await earlier();
      expect(await leaves()).toEqual([STAYING]);
    });
  });

  test("retire claims the ledger when it is made or its claim is replaced, and deletes as that holder", async () => {
    const first = await step("create", retire());
    const second = await step("update", retire(), first.stdout);
    const third = await step("update", retire({ claim: "c2" }), second.stdout);
    await step("delete", retire({ claim: "c2" }), third.stdout);
    const { id } = decodeMemory(first.stdout);
    expect(calls()).toEqual([`claim cp1 o c1>c1/${id}`, `claim cp1 o c1>c2/${id}`, `retire cp1 c2/${id}`]);
  });

  test("a retire that has printed nothing is updated without a dial", async () => {
    expect([(await step("update", retire(), "")).status, calls()]).toEqual([0, []]);
  });
});

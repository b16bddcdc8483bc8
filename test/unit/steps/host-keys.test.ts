import { describe, expect, test } from "vitest";
import { decodeMemory, encodeMemory } from "../../../lib/cluster/records/memory";
import { hostKey as OTHER_KEY } from "../arguments/arguments";
import { canRunSshd } from "../ssh/sshd";
import { EMPTY_ROSTER, fromStateOverSsh } from "./from-state";

describe.runIf(canRunSshd())("a roster, against sshd", () => {
  const { machines, calls, recording, step } = fromStateOverSsh();
  const remote = () => recording({ step_claim: "claim $NODE_NAME", step_wipe: "wipe $NODE_NAME" }, "echo result=wiped");
  const request = (listed, more) => ({ step: "roster", owner: "o", machines: listed, remote: remote(), ...more });
  const viaBastion = () => ({
    ...machines.live,
    ssh: { ...machines.live.ssh, proxy: { host: machines.live.host, ...machines.live.ssh } },
  });

  async function record(listed, previous, more) {
    const { status, stdout, stderr } = await step("create", request(listed, more), previous);
    expect(status, stderr).toBe(0);
    return stdout;
  }
  const keyIn = (memory, name = "w1") => decodeMemory(memory).listed[name].ssh.hostKey;

  /** The memory as it would be if a login's key had since changed. */
  function withOldKey(memory, hop = "machine") {
    const roster = decodeMemory(memory);
    roster.listed.w1.learnt[hop] = OTHER_KEY;
    return encodeMemory(roster);
  }

  test("learns a key at first contact, dials only newcomers later, and keeps the key of one that leaves", async () => {
    const first = await record({ w1: machines.live });
    const second = await record({ w1: machines.live, w2: machines.live }, first);
    const third = await record({ w2: { ...machines.live, offline: true } }, second);
    expect([keyIn(first), calls()]).toEqual([expect.stringMatching(/^ssh-ed25519 \S+$/), ["claim w1", "claim w2"]]);
    expect([keyIn(third, "w2"), decodeMemory(third).departures[0].ssh.hostKey]).toEqual([keyIn(first), keyIn(first)]);
  });

  test("keeps a key that no longer fits, until the node has a new id", async () => {
    const first = await record({ w1: machines.live });
    expect(keyIn(await record({ w1: machines.live }, withOldKey(first)))).toBe(OTHER_KEY);
    expect(keyIn(await record({ w1: { ...machines.live, id: "new" } }, withOldKey(first)))).toBe(keyIn(first));
  });

  test("goes back to the learnt key when a wrong one is given and taken back", async () => {
    const first = await record({ w1: machines.live });
    const wrong = await record({ w1: { ...machines.live, ssh: { ...machines.live.ssh, hostKey: OTHER_KEY } } }, first);
    expect([keyIn(wrong), keyIn(await record({ w1: machines.live }, wrong))]).toEqual([OTHER_KEY, keyIn(first)]);
  });

  test.each([
    ["it has another host key", "give the node a new id", "machine"],
    ["its bastion has another host key", "ssh.proxy.hostKey", "bastion"],
  ])("wipes nothing where %s", async (cause, cure, hop) => {
    const listed = { w1: viaBastion() };
    const { status, stderr } = await step("delete", request(listed), withOldKey(await record(listed), hop));
    expect([status, stderr, calls()]).toEqual([1, expect.stringMatching(`${cause}.*${cure}`), ["claim w1"]]);
  });

  test("checks a known bastion for a new machine too", async () => {
    const memory = withOldKey(await record({ w1: viaBastion() }), "bastion");
    const { status, stderr } = await step("create", request({ w1: viaBastion(), w2: viaBastion() }), memory);
    expect([status, stderr]).toEqual([1, expect.stringContaining("w2 (127.0.0.1): its bastion has another host key")]);
  });

  test("of the first release remembers keys only while the program asks for that", async () => {
    const before = await record({ w1: machines.live }, EMPTY_ROSTER);
    const on = await record({ w1: machines.live }, before, { rememberHostKeys: true });
    const undone = await record({ w1: machines.live }, on);
    expect([before, on, undone].map((memory) => keyIn(memory) !== undefined)).toEqual([false, true, false]);
  });

  test("remembers none where the program says so", async () => {
    expect(keyIn(await record({ w1: machines.live }, undefined, { rememberHostKeys: false }))).toBeUndefined();
  });
});

// The bundled program, started the way local.Command starts it.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { describe, expect, test, vi } from "vitest";
import { decodeMemory } from "../../../lib/cluster/records/memory";
import { release } from "../../../lib/cluster/steps/release/run";
import { departuresOf } from "../../../lib/cluster/steps/roster/memory";
import { canRunSshd } from "../ssh/sshd";
import { bundle, EMPTY_ROSTER, fromStateOverSsh } from "./from-state";

test.each(["local/from-state", "steps/guard/run"])(
  "the program %s holds only our own code and needs only Node",
  (name) => {
    const build = bundle(name);
    expect(Object.keys(build.metafile.inputs).filter((path) => !path.startsWith("lib/"))).toEqual([]);
    const [{ imports }] = Object.values(build.metafile.outputs);
    expect(imports.filter(({ path }) => !isBuiltin(path))).toEqual([]);
  },
);

describe.runIf(canRunSshd())("against sshd", () => {
  const { machines, calls, recording, remote, start, step, temporary } = fromStateOverSsh();

  test("a roster's delete wipes those it can reach and reports the dead and the offline", async () => {
    const listed = { w1: machines.live, w2: machines.dead, w3: { ...machines.live, offline: true } };
    const request = { step: "roster", machines: listed };
    const created = await step("create", request, EMPTY_ROSTER);
    expect([created.status, calls()]).toEqual([0, []]);
    const { status, stderr } = await step("delete", request, created.stdout);
    expect([status, calls()]).toEqual([0, ["leave w1 c1 []"]]);
    expect(stderr).toMatch(
      /w2 \(127.0.0.1\) was not wiped: it is unreachable.*npx pulumi-kubeadm reset 127.0.0.1 --port/,
    );
    expect(stderr).toMatch(/w3 .* marked offline/);
  });

  test("the visits of one delete share a round, and the next delete has another", async () => {
    const request = {
      step: "roster",
      machines: { w1: machines.live, w2: machines.live },
      remote: recording({ step_wipe: "$ROUND" }, "echo result=wiped"),
    };
    await step("delete", request);
    const [round] = calls();
    expect(round).not.toBe("");
    expect(calls()).toEqual([round, round]);
    await step("delete", request);
    expect(new Set(calls()).size).toBe(2);
  });

  test("a roster's delete dials nothing if wipe is false", async () => {
    const { status } = await step("delete", { step: "roster", wipe: false, machines: { w1: machines.live } });
    expect([status, calls()]).toEqual([0, []]);
  });

  test("a refused login fails the delete after the others, with a way on and no secret", async () => {
    const { status, stdout, stderr } = await step("delete", {
      step: "roster",
      machines: { w1: machines.refusing, w2: machines.live },
    });
    expect([status, stdout, calls()]).toEqual([1, "", ["leave w2 c1 []"]]);
    expect(stderr).toMatch(/w1 .* refused the login.*pulumi state delete/s);
    expect(stderr).not.toContain(machines.refusing.ssh.privateKey.split("\n")[3]);
  });

  test.each([
    ["echo result=shared", 0, /also claims it.*reset/],
    ["echo result=foreign", 0, /^$/],
    ["true", 1, /ended without a result/],
    ["echo disk on fire >&2; exit 3", 1, /status 3: disk on fire/],
  ])("a wipe that ends with `%s` exits with %i", async (ending, expected, message) => {
    const { status, stderr } = await step("delete", {
      step: "roster",
      machines: { w1: machines.live },
      remote: remote(ending),
    });
    expect([status, stderr]).toEqual([expected, expect.stringMatching(message)]);
  });

  async function removalOf(listed) {
    const released = async (roster, nonces, previous, more) => {
      const departures = departuresOf(decodeMemory(roster.stdout));
      const request = { claim: "c1", wipe: true, which: "departed", departures, nonces, keep: ["k1", "k2"], ...more };
      return decodeMemory(await release(request, previous, remote(), () => {}));
    };
    const full = await step("create", { step: "roster", machines: listed }, EMPTY_ROSTER);
    const first = await released(full, Object.fromEntries(Object.keys(listed).map((name) => [name, `n-${name}`])));
    const empty = await step("create", { step: "roster", machines: {} }, full.stdout);
    return (previous = first, more = {}) => released(empty, {}, previous, more);
  }

  test("a release wipes and warns once", async () => {
    const again = await removalOf({ w1: machines.live, w2: machines.dead });
    const memory = await again();
    expect(memory.warnings).toEqual([expect.stringMatching(/^w2 .* unreachable/)]);
    expect((await again(memory)).warnings).toEqual([]);
    expect(calls()).toEqual(["release w1 c1 [k1 k2]"]);
  });

  test("a release that is refused a login fails, and its advice leads on", async () => {
    const again = await removalOf({ w1: machines.refusing });
    await expect(again()).rejects.toThrow("wipe: false");
    expect((await again(await again(undefined, { wipe: false }))).warnings).toEqual([]);
  });

  const retire = (members, ending) => {
    const drain = { timeoutSeconds: 30, force: false };
    return step("delete", {
      step: "retire",
      owner: "it's/$mine",
      members,
      nodeCount: 2,
      drain,
      remote: remote(ending),
    });
  };

  test("retire uses the first member that it can, and passes its stderr on", async () => {
    const members = { cp1: machines.dead, cp2: machines.refusing, cp3: machines.live, cp4: machines.live };
    const { status, stderr } = await retire(members, "echo draining w1 >&2");
    expect([status, calls()]).toEqual([0, ["cp3 it's/$mine c1 30 no"]]);
    expect(stderr).toContain("draining w1");
  });

  test("a blocked drain fails retire and is not tried on the next member", async () => {
    const { status } = await retire({ cp1: machines.live, cp2: machines.live }, "exit 1");
    expect([status, calls().length]).toEqual([1, 1]);
  });

  test("retire without a reachable member says how to go on", async () => {
    expect(await retire({ cp1: machines.dead })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/cp1 .*state delete/s),
    });
  });

  test("a step that is killed outright ends its connection, and leaves no key behind", async () => {
    // The parent of the command is sshd's process for the connection.
    const waiting = remote(
      `echo $PPID >${temporary()}.pid; for try in $(seq 120); do kill -0 $PPID || exit; sleep 0.5; done`,
    );
    const child = start("delete", { step: "roster", machines: { w1: machines.live }, remote: waiting });
    const connection = await vi.waitFor(
      () => `/proc/${readFileSync(`${temporary()}.pid`, "utf8").match(/\d+/)[0]}`,
      60_000,
    );
    expect([existsSync(connection), readdirSync(temporary()).length]).toEqual([true, 1]);
    child.kill("SIGKILL");
    await vi.waitFor(() => expect([existsSync(connection), readdirSync(temporary())]).toEqual([false, []]), 20_000);
  });

  test("an interrupted step leaves no key behind", async () => {
    const child = start("delete", {
      step: "roster",
      machines: { w1: machines.live },
      remote: remote("while echo; do sleep 1; done"),
    });
    await vi.waitFor(() => expect(calls()).toHaveLength(1), 60_000);
    expect(readdirSync(temporary())).toHaveLength(1);
    child.kill("SIGINT");
    expect(await once(child, "close")).toEqual([130, null]);
    expect(readdirSync(temporary())).toEqual([]);
  });
});

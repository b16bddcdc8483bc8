// The bundled program, started the way local.Command starts it. The machines' programs only write down their calls.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { decodeMemory, pack } from "../../../lib/operator/encoding";
import { loader, type Target } from "../../../lib/operator/protocol";
import { departuresOf } from "../../../lib/operator/roster";
import { release } from "../../../lib/runner/release";
import { compress } from "../../../lib/steps/remote";
import { canRunSshd, freePort, type Sshd, startSshd } from "./sshd";

const build = buildSync({
  entryPoints: ["lib/operator/main.ts"],
  bundle: true,
  minify: true,
  platform: "node",
  write: false,
  metafile: true,
});
const program = build.outputFiles[0].text;

test("the program holds only our own code and needs only Node", () => {
  expect(Object.keys(build.metafile.inputs).filter((path) => !path.startsWith("lib/"))).toEqual([]);
  const [{ imports }] = Object.values(build.metafile.outputs);
  expect(imports.filter(({ path }) => !isBuiltin(path))).toEqual([]);
});

describe.runIf(canRunSshd())("against sshd", () => {
  let server: Sshd;
  let dead: Target;
  let refusing: Target;
  let temporary: string;
  const callsFile = () => join(server.folder, "calls");
  const calls = () => readFileSync(callsFile(), "utf8").split("\n").slice(0, -1).sort();
  const remote = (ending = "echo result=wiped") => ({
    command: "bash",
    text: `step_wipe() { echo "$MODE $NODE_NAME $CLAIM [$KEEP]" >>${callsFile()}; ${ending}; }
      step_retire() { echo "$NODE_NAME $OWNER $CLAIM $DRAIN_TIMEOUT $DRAIN_FORCE" >>${callsFile()}; ${ending}; }`,
  });

  function start(phase, request, previous) {
    const env = { PATH: process.env.PATH, TMPDIR: temporary, PULUMI_COMMAND_STDOUT: previous };
    const child = spawn(process.execPath, ["-e", loader(phase)], { env, cwd: temporary });
    child.stdin.end(
      compress(JSON.stringify({ program, input: pack({ claim: "c1", wipe: true, remote: remote(), ...request }) })),
    );
    return child;
  }

  async function step(...args) {
    const child = start(...args);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { stdout, stderr, status };
  }

  beforeAll(async () => {
    server = await startSshd();
    dead = server.target({ port: await freePort() });
    refusing = server.target({ privateKey: server.keys.stranger.private });
    temporary = join(server.folder, "tmp");
    mkdirSync(temporary);
  });
  afterAll(() => server?.stop());
  beforeEach(() => writeFileSync(callsFile(), ""));

  test("a roster's delete wipes those it can reach and reports the dead and the offline", async () => {
    const request = {
      step: "roster",
      machines: { w1: server.target(), w2: dead, w3: { ...server.target(), offline: true } },
    };
    const created = await step("up", request);
    expect([created.status, calls()]).toEqual([0, []]);
    const { status, stderr } = await step("delete", request, created.stdout);
    expect([status, calls()]).toEqual([0, ["destroy w1 c1 []"]]);
    expect(stderr).toMatch(
      /w2 \(127.0.0.1\) was not wiped: it is unreachable.*npx pulumi-kubeadm reset 127.0.0.1 --port/,
    );
    expect(stderr).toMatch(/w3 .* marked offline/);
  });

  test("a roster's delete dials nothing if wipe is false", async () => {
    const { status } = await step("delete", { step: "roster", wipe: false, machines: { w1: server.target() } });
    expect([status, calls()]).toEqual([0, []]);
  });

  test("a refused login fails the delete after the others, with a way on and no secret", async () => {
    const { status, stdout, stderr } = await step("delete", {
      step: "roster",
      machines: { w1: refusing, w2: server.target() },
    });
    expect([status, stdout, calls()]).toEqual([1, "", ["destroy w2 c1 []"]]);
    expect(stderr).toMatch(/w1 .* refused the login.*pulumi state delete/s);
    expect(stderr).not.toContain(server.keys.stranger.private.split("\n")[3]);
  });

  test.each([
    ["echo result=shared", 0, /also claims it.*reset/],
    ["echo result=foreign", 0, /^$/],
    ["true", 1, /ended without a result/],
    ["echo disk on fire >&2; exit 3", 1, /status 3: disk on fire/],
  ])("a wipe that ends with `%s` exits with %i", async (ending, expected, message) => {
    const { status, stderr } = await step("delete", {
      step: "roster",
      machines: { w1: server.target() },
      remote: remote(ending),
    });
    expect([status, stderr]).toEqual([expected, expect.stringMatching(message)]);
  });

  async function removalOf(machines) {
    const released = async (roster, nonces, previous, more) => {
      const departures = departuresOf(decodeMemory(roster.stdout));
      const request = { claim: "c1", wipe: true, which: "departed", departures, nonces, keep: ["k1", "k2"], ...more };
      return decodeMemory(await release(request, previous, remote(), () => {}));
    };
    const full = await step("up", { step: "roster", machines });
    const first = await released(full, Object.fromEntries(Object.keys(machines).map((name) => [name, `n-${name}`])));
    const empty = await step("up", { step: "roster", machines: {} }, full.stdout);
    return (previous = first, more = {}) => released(empty, {}, previous, more);
  }

  test("a release wipes and warns once", async () => {
    const again = await removalOf({ w1: server.target(), w2: dead });
    const memory = await again();
    expect(memory.warnings).toEqual([expect.stringMatching(/^w2 .* unreachable/)]);
    expect((await again(memory)).warnings).toEqual([]);
    expect(calls()).toEqual(["release w1 c1 [k1 k2]"]);
  });

  test("a release that is refused a login fails, and its advice leads on", async () => {
    const again = await removalOf({ w1: refusing });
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
    const members = { cp1: dead, cp2: refusing, cp3: server.target(), cp4: server.target() };
    const { status, stderr } = await retire(members, "echo draining w1 >&2");
    expect([status, calls()]).toEqual([0, ["cp3 it's/$mine c1 30 no"]]);
    expect(stderr).toContain("draining w1");
  });

  test("a blocked drain fails retire and is not tried on the next member", async () => {
    const { status } = await retire({ cp1: server.target(), cp2: server.target() }, "exit 1");
    expect([status, calls().length]).toEqual([1, 1]);
  });

  test("retire without a reachable member says how to go on", async () => {
    expect(await retire({ cp1: dead })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/cp1 .*state delete/s),
    });
  });

  test("an interrupted step leaves no key behind", async () => {
    const child = start("delete", {
      step: "roster",
      machines: { w1: server.target() },
      remote: remote("while echo; do sleep 1; done"),
    });
    await vi.waitFor(() => expect(calls()).toHaveLength(1), 60_000);
    expect(readdirSync(temporary)).toHaveLength(1);
    child.kill("SIGINT");
    expect(await once(child, "close")).toEqual([130, null]);
    expect(readdirSync(temporary)).toEqual([]);
  });
});

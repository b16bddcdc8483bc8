// The real command line, built with a harmless program in place of the one that wipes.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { resetMachines } from "../../../lib/cli/reset";
import { canRunSshd, freePort, HOST, PASSPHRASE, type Sshd, startSshd } from "../ssh/sshd";

const folder = mkdtempSync(join(tmpdir(), "reset-test-"));
const cli = join(folder, "cli.js");
const MEMBER = "result=inspected\nowner=shop/prod/general\nname=w1\nrole=worker\nmember=yes\n";
const HARMLESS = `step_wipe() { echo "$MODE" >>${folder}/calls; if [ "$MODE" = inspect ]; then cat ${folder}/answer; else echo result=wiped; fi; }`;
const calls = () => readFileSync(join(folder, "calls"), "utf8").split("\n").slice(0, -1);
const machineIs = (answer) => writeFileSync(join(folder, "answer"), answer);

function run(args, env = {}) {
  const base = { PATH: process.env.PATH, NODE_PATH: resolve("node_modules") };
  return spawnSync(process.execPath, [cli, ...args], { encoding: "utf8", env: { ...base, ...env } });
}

beforeAll(async () => {
  const contents = `const text = ${JSON.stringify(HARMLESS)};
    export const keptScripts = () => ({ command: "bash", text }), programText = () => text, scriptText = () => text;
    export const builtFile = () => { throw new Error("reset reads no file of the package"); };`;
  const setup = (plugin) => {
    plugin.onResolve({ filter: /(shell\/scripts|package-files)$/ }, ({ path }) => ({ path, namespace: "harmless" }));
    plugin.onLoad({ filter: /./, namespace: "harmless" }, () => ({ contents }));
  };
  const { metafile } = await build({
    entryPoints: ["lib/cli/main.ts"],
    outfile: cli,
    bundle: true,
    platform: "node",
    packages: "external",
    metafile: true,
    plugins: [{ name: "harmless", setup }],
  });
  expect(Object.keys(metafile.inputs)).not.toContain("lib/package-files.ts");
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));
beforeEach(() => {
  writeFileSync(join(folder, "calls"), "");
  machineIs(MEMBER);
});

test("--version and --help succeed", () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(run(["--version"])).toMatchObject({ status: 0, stdout: `${version}\n` });
  expect(run(["--help"])).toMatchObject({ status: 0, stdout: expect.stringContaining("reset") });
});

// Without a PATH there is no ssh, so these cannot dial even if a check breaks.
test.each([
  [[], 2, /missing required argument/],
  [[HOST, "--port", "70000"], 2, /1 to 65535/],
  [[HOST, "--proxy", "a b"], 2, /\[user@\]host\[:port\]/],
  [[HOST, "--host-key", "SHA256:abc"], 2, /is a fingerprint: give one key/],
  [[HOST, "--identity", "package.json"], 2, /no private key/],
  [[HOST, "--identity", "missing"], 2, /cannot be read/],
  [[`me@${HOST}`, `${HOST}:22`], 1, /"me@127.0.0.1" is not a host.*"127.0.0.1:22" is not a host/s],
])("reset %j is refused without a stack trace", (args, expected, message) => {
  const { status, stderr } = run(["reset", ...args], { PATH: folder });
  expect([status, stderr]).toEqual([expected, expect.stringMatching(message)]);
  expect(stderr).not.toMatch(/^\s+at /m);
});

describe.runIf(canRunSshd())("against sshd", () => {
  let server: Sshd;
  const reset = (...args) => run(["reset", HOST, "--port", `${server.port}`, "-i", server.keys.user.path, ...args]);

  beforeAll(async () => {
    server = await startSshd();
  });
  afterAll(() => server?.stop());

  test("it shows a member, says that the Node stays, and wipes with --yes", () => {
    const { status, stdout } = reset("--yes");
    expect([status, calls()]).toEqual([0, ["inspect", "reset"]]);
    expect(stdout).toMatch(/worker w1 of shop\/prod\/general.*does not remove its Node.*: wiped/s);
  });

  test("without a terminal or --yes it only looks", () => {
    expect(reset()).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") });
    expect(calls()).toEqual(["inspect"]);
  });

  test("a no wipes nothing", async () => {
    const dialogue = { say: () => {}, confirm: async () => false };
    const reports = await resetMachines([server.target()], { command: "bash", text: HARMLESS }, dialogue);
    expect([reports[0].result, calls()]).toEqual(["inspected", ["inspect"]]);
  });

  test("a machine that is blank by its turn, as under a second address, is not called unwiped", async () => {
    const said = [];
    const dialogue = { say: (line) => said.push(line), confirm: async () => true };
    const text = HARMLESS.replace("result=wiped", "result=blank");
    await resetMachines([server.target()], { command: "bash", text }, dialogue);
    expect(said.at(-1)).toBe(`${HOST}: already wiped`);
  });

  test("a blank machine is left alone, with status 0", () => {
    machineIs("result=blank\n");
    expect([reset("--yes").status, calls()]).toEqual([0, ["inspect"]]);
  });

  test("--json, through a bastion with pinned keys and a passphrase, prints only the results", () => {
    const { host, locked } = server.keys;
    const bastion = ["--proxy", `root@${HOST}:${server.port}`, "--proxy-host-key", host.public];
    const args = ["reset", HOST, "-p", `${server.port}`, "-i", locked.path, "--host-key", host.public, ...bastion];
    const { stdout } = run([...args, "--yes", "--json"], { KUBEADM_SSH_PASSPHRASE: PASSPHRASE });
    expect(JSON.parse(stdout)).toEqual({
      version: 1,
      machines: [{ host: HOST, result: "wiped", owner: "shop/prod/general", name: "w1", role: "worker", member: true }],
    });
  });

  test("an unreachable machine and a wrong host key are failures", async () => {
    const unreachable = reset("--yes", "--port", `${await freePort()}`);
    expect(unreachable).toMatchObject({ status: 1, stdout: expect.stringContaining("unreachable") });
    const impostor = reset("--yes", "--host-key", server.keys.stranger.public);
    expect(impostor).toMatchObject({ status: 1, stdout: expect.stringContaining("another host key") });
    expect(calls()).toEqual([]);
  });
});

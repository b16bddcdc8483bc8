// Starts a bundled program the way local.Command does. The machines' programs only write down their calls.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, beforeEach } from "vitest";
import { STATE_LOADER } from "../../../lib/cluster/commands/from-state";
import { encodeMemory, pack } from "../../../lib/cluster/records/memory";
import { emptyRoster } from "../../../lib/cluster/steps/roster/memory";
import { compress } from "../../../lib/text/compress";
import { freePort, type Sshd, startSshd } from "../ssh/sshd";

/** The memory of a roster "r1" that has run before, with no machines. */
export const EMPTY_ROSTER = encodeMemory(emptyRoster("r1"));

export function bundle(path) {
  const entryPoints = [`lib/cluster/${path}.ts`];
  return buildSync({ entryPoints, bundle: true, minify: true, platform: "node", write: false, metafile: true });
}

/** `previous` is what the step printed when it last ran. */
export function startProgram({ program, input, phase, previous, temporary }) {
  const env = { PATH: process.env.PATH, TMPDIR: temporary, PULUMI_COMMAND_STDOUT: previous };
  const child = spawn(process.execPath, ["-e", STATE_LOADER, phase], { env, cwd: temporary });
  child.stdin.end(compress(JSON.stringify({ program, input })));
  return child;
}

export async function outcome(child) {
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { stdout, stderr, status };
}

/** For a suite: one sshd, and for each test an empty temporary folder and no calls. */
export function fromStateOverSsh() {
  const program = bundle("local/from-state").outputFiles[0].text;
  const machines = {};
  let server: Sshd;
  const callsFile = () => join(server.folder, "calls");
  const temporary = () => join(server.folder, "tmp");

  beforeAll(async () => {
    server = await startSshd();
    machines.live = server.target();
    machines.dead = server.target({ port: await freePort() });
    machines.refusing = server.target({ privateKey: server.keys.stranger.private });
  });
  afterAll(() => server?.stop());
  beforeEach(() => {
    writeFileSync(callsFile(), "");
    rmSync(temporary(), { recursive: true, force: true });
    mkdirSync(temporary());
  });

  /** Each of `functions` writes down its line of variables, and then runs `ending`. */
  const recording = (functions, ending) => ({
    command: "bash",
    text: Object.entries(functions)
      .map(([name, line]) => `${name}() { echo "${line}" >>${callsFile()}; ${ending}; }`)
      .join("\n"),
  });
  const remote = (ending = "echo result=wiped") =>
    recording(
      {
        step_wipe: "$MODE $NODE_NAME $CLAIM [$KEEP]",
        step_retire: "$NODE_NAME $OWNER $CLAIM $DRAIN_TIMEOUT $DRAIN_FORCE",
      },
      ending,
    );
  const start = (phase, request, previous?) => {
    const input = pack({ claim: "c1", role: "worker", wipe: true, digests: {}, remote: remote(), ...request });
    return startProgram({ program, input, phase, previous, temporary: temporary() });
  };
  const step = (phase, request, previous?) => outcome(start(phase, request, previous));
  const calls = () => readFileSync(callsFile(), "utf8").split("\n").slice(0, -1).sort();
  return { machines, calls, recording, remote, start, step, temporary };
}

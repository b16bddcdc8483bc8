import { mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join as joinPath } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { decodeMemory } from "../../../lib/cluster/records/memory";
import { perform, performPatiently } from "../../../lib/cluster/shell/perform";
import { joinWorkers } from "../../../lib/cluster/steps/join/run";
import { canRunSshd, freePort, startSshd } from "../ssh/sshd";

// The real script would join the machine that runs the tests.
vi.mock("../../../lib/cluster/node/installed-program", () => ({
  installedInput: (_, name, { stamp, apiServers }) =>
    `echo "${name}: joining" >&2 # ${apiServers}\n[ ${stamp} != bad ] || { printf '\\n${name}: no\\nits log\\n' >&2; exit 1; }`,
}));

describe.runIf(canRunSshd())("a step over OpenSSH, past a banner with blank lines", () => {
  let server;
  const machine = (name, ssh?) => ({ name, ...server.target(ssh) });
  async function heard(work) {
    const said = [];
    const result = await work((line) => said.push(line)).catch(({ message }) => ({ error: message }));
    return { said: said.sort(), result };
  }

  beforeAll(async () => {
    const banner = joinPath(tmpdir(), `banner-${process.pid}`);
    writeFileSync(banner, "\nAuthorized use only.\n\n");
    server = await startSshd([`Banner ${banner}`]);
  });
  afterAll(() => server?.stop());

  test("shows its progress and returns its report", async () => {
    const stdin = "echo 'w1: one' >&2; echo 'w1: two' >&2; echo key=value";
    expect(await heard((say) => perform(machine("w1"), { stdin }, say))).toEqual({
      said: ["w1: one", "w1: two"],
      result: "key=value\n",
    });
  });

  test("fails with the whole of its explanation, and nothing of its report", async () => {
    const stdin = "echo token=secret; { echo 'w1: one'; echo; echo 'w1: the cause'; seq 40; } >&2; exit 1";
    const { said, result } = await heard((say) => perform(machine("w1"), { stdin }, say));
    expect(said).toEqual(["w1: one"]);
    expect(result.error).toMatch(/w1: the cause\n1\n.*\n40$/s);
    expect(result.error).not.toContain("secret");
  });

  test("has no key on disk once it has logged in", async () => {
    const temporary = joinPath(server.folder, "tmp");
    mkdirSync(temporary);
    vi.stubEnv("TMPDIR", temporary);
    const keys = `ls ${temporary}/*/machine.key 2>/dev/null`;
    const stdin = `${keys}; echo 'w1: one' >&2; for try in $(seq 100); do ${keys} >/dev/null || exit 0; sleep 0.1; done; exit 1`;
    expect(await perform(machine("w1"), { stdin }, () => {})).toContain("machine.key");
    vi.unstubAllEnvs();
  });

  test("waits for a closed port and for a refused login, but not for a wrong host key", async () => {
    const attempt = (ssh) => heard((say) => performPatiently(machine("w1", { dialErrorLimit: 1, ...ssh }), "", say));
    for (const [ssh, cause] of [
      [{ port: await freePort() }, "it is unreachable"],
      [{ privateKey: server.keys.stranger.private }, "it refused the login"],
    ]) {
      expect(await attempt(ssh)).toEqual({
        said: [expect.stringContaining(`w1: waiting for SSH, since ${cause}`)],
        result: { error: expect.stringContaining(cause) },
      });
    }
    expect(await attempt({ hostKey: server.keys.stranger.public })).toEqual({
      said: [],
      result: { error: expect.stringContaining("another host key") },
    });
  });

  const joining = (stamps, memory?, apiServers = ["a"]) => {
    const machines = Object.entries(stamps).map(([name, stamp]) => ({ ...machine(name), stamp }));
    return heard((say) => joinWorkers({ machines, apiServers }, memory && decodeMemory(memory), say));
  };

  test("joins only the workers whose join has changed", async () => {
    const first = await joining({ w1: "a", w2: "b" });
    expect(first.said).toEqual(["w1: joining", "w2: joining"]);
    expect((await joining({ w1: "a", w2: "c", w3: "d" }, first.result)).said).toEqual(["w2: joining", "w3: joining"]);
    expect((await joining({ w1: "a" }, first.result, ["moved"])).said).toEqual(["w1: joining"]);
  });

  test("tries every worker, and names each that failed", async () => {
    const { said, result } = await joining({ w1: "bad", w2: "a", w3: "bad" });
    expect(said).toHaveLength(3);
    expect(result.error.match(/w\d: no\nits log/g).sort()).toEqual(["w1: no\nits log", "w3: no\nits log"]);
  });
});

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { runOverSsh } from "../../../lib/ssh/client";
import { sshFiles } from "../../../lib/ssh/files";
import { onEach } from "../../../lib/ssh/parallel";
import { quote } from "../../../lib/text/shell-quote";
import { canRunSshd, freePort, HOST, PASSPHRASE, PASSWORD, type Sshd, startSshd } from "./sshd";

test("any quoted text reaches the shell unchanged", () => {
  const unit = fc.constantFrom(..."'\"\\$`!*~ \n\r\t;#aé");
  const texts = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 500 });
  const printed = execFileSync("bash", { input: `printf '%s\\0' ${texts.map(quote).join(" ")}`, encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(texts);
  expect(() => quote("a\0b")).toThrow(/NUL/);
});

test("secrets are in private files and in no argument", () => {
  const login = { privateKey: "SECRET-1", privateKeyPassword: "SECRET-2", password: "SECRET-3" };
  const files = sshFiles({ host: "w1", ssh: { ...login, proxy: { ...login, host: "bastion" } } }, "true");
  const holders = files.filter(({ content }) => content.includes("SECRET"));
  expect(
    holders
      .map(({ name }) => name.split(".")[1])
      .sort()
      .join(),
  ).toBe("key,key,passphrase,passphrase,password,password");
  expect(new Set(holders.map(({ mode }) => mode))).toEqual(new Set([0o600]));
});

test("an IPv6 address is bare as a destination and bracketed as a forward", () => {
  const files = sshFiles({ host: "[2001:db8::1]", ssh: { proxy: { host: "2001:db8::2" } } }, "true");
  const script = (name) => files.find((file) => file.name === name).content;
  expect(script("machine.sh")).toContain("'--' '2001:db8::1' 'true'");
  expect(script("bastion.sh")).toContain("'-W' '[2001:db8::1]:22' '--' '2001:db8::2'");
});

test.each([
  [undefined, 20],
  [{ host: "bastion" }, 8],
])("with proxy %j, %i machines are worked on at once", async (proxy, limit) => {
  let open = 0;
  let most = 0;
  const targets = Array.from({ length: 50 }, (_, index) => ({ host: `w${index}`, ssh: { proxy } }));
  const results = await onEach(targets, async ({ host }) => {
    most = Math.max(most, ++open);
    await Promise.resolve();
    open--;
    return host;
  });
  expect(results).toEqual(targets.map(({ host }) => host));
  expect(most).toBe(limit);
});

describe.runIf(canRunSshd())("against sshd", () => {
  let server: Sshd;
  let bastion: Sshd;
  let temporary: string;
  const run = (target, more = {}) =>
    runOverSsh(target, { command: "bash", stdin: "echo hello", limitSeconds: 60, ...more });
  const HELLO = { kind: "done", stdout: "hello\n" };
  const via = (ssh) => ({ host: HOST, ...bastion.target(ssh).ssh });

  beforeAll(async () => {
    [server, bastion] = await Promise.all([startSshd(["AllowTcpForwarding no"]), startSshd()]);
    temporary = join(server.folder, "odd % 'folder");
    mkdirSync(temporary);
  });
  afterAll(() => {
    server?.stop();
    bastion?.stop();
  });
  beforeEach(() => {
    vi.stubEnv("SSH_AUTH_SOCK", undefined).stubEnv("TMPDIR", temporary);
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    expect(readdirSync(temporary)).toEqual([]);
  });

  test("a key works, also with a BOM, CRLF, indentation and no final newline", async () => {
    expect(await run(server.target())).toEqual(HELLO);
    const privateKey = `\uFEFF${server.keys.user.private.trim().replaceAll("\n", "\r\n  ")}`;
    expect(await run(server.target({ privateKey }))).toEqual(HELLO);
  });

  test("a key with a passphrase works, and a wrong passphrase is a refusal", async () => {
    const privateKey = server.keys.locked.private;
    expect(await run(server.target({ privateKey, privateKeyPassword: PASSPHRASE }))).toEqual(HELLO);
    expect(await run(server.target({ privateKey, privateKeyPassword: "no" }))).toMatchObject({ kind: "refused" });
  });

  test("a password works, and a wrong one is a refusal", async () => {
    expect(await run(server.target({ privateKey: undefined, password: PASSWORD }))).toEqual(HELLO);
    expect(await run(server.target({ privateKey: undefined, password: "no" }))).toMatchObject({ kind: "refused" });
  });

  test("an agent works through agentSocketPath and through SSH_AUTH_SOCK", async () => {
    const socket = join(server.folder, "agent");
    const agent = spawn("ssh-agent", ["-D", "-a", socket]);
    try {
      await vi.waitFor(() => expect(existsSync(socket)).toBe(true), 30_000);
      execFileSync("ssh-add", ["-q", server.keys.user.path], { env: { ...process.env, SSH_AUTH_SOCK: socket } });
      expect(await run(server.target({ privateKey: undefined }))).toMatchObject({ kind: "refused" });
      expect(await run(server.target({ privateKey: undefined, agentSocketPath: socket }))).toEqual(HELLO);
      vi.stubEnv("SSH_AUTH_SOCK", socket);
      expect(await run(server.target({ privateKey: undefined }))).toEqual(HELLO);
    } finally {
      agent.kill();
    }
  });

  test("an unknown key is a refusal, and a broken one says that it cannot be read", async () => {
    expect(await run(server.target({ privateKey: server.keys.stranger.private }))).toMatchObject({ kind: "refused" });
    expect((await run(server.target({ privateKey: "rubbish" }))).reason).toMatch(/private key cannot be read/);
  });

  test("each of a machine's host keys may be pinned, and another stops the login", async () => {
    expect(await run(server.target({ hostKey: server.keys.host.public }))).toEqual(HELLO);
    expect(await run(server.target({ hostKey: server.keys.otherHost.public }))).toEqual(HELLO);
    expect(await run(server.target({ hostKey: server.keys.stranger.public }))).toMatchObject({ kind: "host-key" });
  });

  test("a bastion has its own login and host key", async () => {
    const proxy = via({ privateKey: undefined, password: PASSWORD, hostKey: bastion.keys.host.public });
    const login = { privateKey: server.keys.locked.private, privateKeyPassword: PASSPHRASE };
    expect(await run(server.target({ ...login, hostKey: server.keys.host.public, proxy }))).toEqual(HELLO);
  });

  test("trouble at the bastion is told from trouble behind it", async () => {
    const closed = await freePort();
    const told = async (target) => Object.values(await run(target)).join(": ");
    const stranger = server.keys.stranger;
    expect(await told(server.target({ proxy: via({ privateKey: stranger.private }) }))).toMatch(
      /^refused: its bastion/,
    );
    expect(await told(server.target({ proxy: via({ hostKey: stranger.public }) }))).toMatch(/^host-key: its bastion/);
    expect(await told(server.target({ proxy: via({ port: closed }) }))).toMatch(/^unreachable: its bastion/);
    expect(await told(server.target({ proxy: via(), port: closed }))).toMatch(/^unreachable: it is/);
    expect(await told(server.target({ proxy: via(), privateKey: stranger.private }))).toMatch(/^refused: it refused/);
    expect(await told(bastion.target({ proxy: { host: HOST, ...server.target().ssh } }))).toMatch(
      /^refused: its bastion refused to forward/,
    );
  });

  test("a closed port is unreachable", async () => {
    expect(await run(server.target({ port: await freePort() }))).toMatchObject({ kind: "unreachable" });
  });

  test("a silent machine is unreachable after a few dials", async () => {
    let dials = 0;
    const silent = createServer((socket) => {
      dials++;
      socket.on("error", () => {}).resume();
    }).listen(0, HOST);
    await once(silent, "listening");
    const outcome = await run(server.target({ port: silent.address().port, perDialTimeout: 1, dialErrorLimit: -1 }));
    silent.close();
    expect([outcome.kind, dials]).toEqual(["unreachable", 3]);
  });

  test("a script that fails the way ssh does is not taken for an unreachable machine", async () => {
    const outcome = await run(server.target(), { stdin: "echo Connection refused >&2; exit 255" });
    expect(outcome).toEqual({ kind: "failed", reason: expect.stringContaining("Connection refused"), ranToEnd: false });
  });

  test("a script that does not end is given up", async () => {
    const outcome = await run(server.target(), { stdin: "while echo; do sleep 1; done", limitSeconds: 5 });
    expect(outcome).toEqual({
      kind: "failed",
      reason: "the script did not finish within 5 s, which timeoutFactor multiplies",
      ranToEnd: false,
    });
  });

  test("timeoutFactor multiplies that limit", async () => {
    const outcome = await run(
      { ...server.target(), timeoutFactor: 3 },
      { stdin: "while echo; do sleep 1; done", limitSeconds: 2 },
    );
    expect(outcome.reason).toContain("within 6 s");
  });

  test("a missing ssh program is named", async () => {
    vi.stubEnv("PATH", temporary);
    expect(await run(server.target())).toMatchObject({ kind: "no-ssh" });
  });
});

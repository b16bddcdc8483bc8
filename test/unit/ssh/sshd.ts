// An sshd on 127.0.0.1 with its own keys. It has a private /etc/shadow and /run, so the host's are neither used nor changed.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";

const SSHD = "/usr/sbin/sshd";
export const HOST = "127.0.0.1";
export const PASSWORD = `it's a "pass" $word`;
export const PASSPHRASE = "open `sesame` \\n";

function obstacle() {
  if (process.getuid() !== 0) return "they need root";
  if (!existsSync(SSHD)) return `there is no ${SSHD}`;
  if (spawnSync("unshare", ["--mount", "true"]).status !== 0) return "`unshare --mount` does not work here";
}

export function canRunSshd() {
  const reason = obstacle();
  if (reason && process.env.CI) throw new Error(`The SSH tests must run in CI, but ${reason}.`);
  if (reason) console.warn(`Skipping the SSH tests: ${reason}.`);
  return !reason;
}

/** A port on 127.0.0.1 that was ours a moment ago and is now closed. */
export async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function startSshd(settings = []) {
  const folder = mkdtempSync(join(tmpdir(), "sshd-test-"));
  const key = (name, type, passphrase = "") => {
    const path = join(folder, name);
    execFileSync("ssh-keygen", ["-q", "-t", type, "-a", "1", "-N", passphrase, "-f", path]);
    return { path, private: readFileSync(path, "utf8"), public: readFileSync(`${path}.pub`, "utf8") };
  };
  const keys = {
    host: key("host", "ed25519"),
    otherHost: key("other-host", "ecdsa"),
    user: key("user", "ed25519"),
    locked: key("locked", "ed25519", PASSPHRASE),
    stranger: key("stranger", "ed25519"),
  };
  const port = await freePort();
  const hash = execFileSync("openssl", ["passwd", "-6", "-stdin"], { input: PASSWORD, encoding: "utf8" }).trim();
  writeFileSync(join(folder, "shadow"), `root:${hash}:20000:0:99999:7:::\n`);
  writeFileSync(join(folder, "authorized"), keys.user.public + keys.locked.public);
  const config = [
    ...settings,
    `ListenAddress ${HOST}:${port}`,
    `HostKey ${keys.host.path}`,
    `HostKey ${keys.otherHost.path}`,
    `AuthorizedKeysFile ${folder}/authorized`,
    `SetEnv HOME=${folder}`,
    ...["PermitRootLogin yes", "StrictModes no", "UsePAM no", "PidFile none", "MaxStartups 100", ""],
  ];
  writeFileSync(join(folder, "config"), config.join("\n"));
  const start = `mount --bind shadow /etc/shadow && mount -t tmpfs none /run && mkdir -m 755 /run/sshd && exec ${SSHD} -D -e -f "$PWD/config"`;
  const sshd = spawn("unshare", ["--mount", "--propagation", "private", "sh", "-c", start], { cwd: folder });
  let log = "";
  sshd.stderr.on("data", (text) => {
    log += text;
  });
  await vi.waitFor(() => {
    if (!log.includes("Server listening")) throw new Error(`sshd has not started: ${log}`);
  }, 30_000);

  return {
    folder,
    port,
    keys,
    target: (ssh = {}) => ({ host: HOST, ssh: { port, privateKey: keys.user.private, dialErrorLimit: 0, ...ssh } }),
    stop() {
      sshd.kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type Sshd = Awaited<ReturnType<typeof startSshd>>;

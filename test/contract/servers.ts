// Everything that the contract's program connects to. All of it listens on 127.0.0.1 or in the suite's own folder.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import ssh2 from "ssh2";
import { vi } from "vitest";

const patiently = { timeout: 60_000 };

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

function keygen(dir, name, type = "ed25519", passphrase = "") {
  const path = join(dir, name);
  execFileSync("ssh-keygen", ["-q", "-t", type, "-N", passphrase, "-f", path]);
  return { path, private: readFileSync(path, "utf8"), public: readFileSync(`${path}.pub`, "utf8") };
}

async function sshd(dir, name, hostKeys, userKeys, settings, stops) {
  const probe = net.createServer();
  const port = await listen(probe);
  await once(probe.close(), "close");
  const file = (suffix) => join(dir, `${name}.${suffix}`);
  writeFileSync(file("keys"), userKeys.map((key) => key.public).join(""));
  const config = [
    `ListenAddress 127.0.0.1:${port}`,
    ...hostKeys.map((key) => `HostKey ${key.path}`),
    `AuthorizedKeysFile ${file("keys")}`,
    `SetEnv HOME=${dir} SERVER=${name}`,
    "AuthenticationMethods publickey",
    "PidFile none",
    "StrictModes no",
    "MaxStartups 100",
    ...settings,
  ];
  writeFileSync(file("conf"), `${config.join("\n")}\n`);
  mkdirSync("/run/sshd", { recursive: true });
  const child = spawn("/usr/sbin/sshd", ["-D", "-f", file("conf"), "-E", file("log")], { stdio: "inherit" });
  stops.push(() => child.kill());
  await vi.waitFor(() => {
    const log = readFileSync(file("log"), "utf8");
    if (!log.includes("Server listening")) throw new Error(`sshd is not listening: ${log}`);
  }, patiently);
  return port;
}

/** sshd checks passwords against the machine's own accounts, so this server takes its place for them. */
function passwordServer(hostKey, password) {
  return new ssh2.Server({ hostKeys: [hostKey.private] }, (client) => {
    let method: string;
    client.on("error", () => {});
    client.on("authentication", (login) => {
      method = login.username; // The user's name is the one method that it may use.
      const judge = (given) => (given === password ? login.accept() : login.reject([method]));
      if (login.method !== method) login.reject([method]);
      else if (method === "password") judge(login.password);
      else login.prompt("Password:", ([answer]) => judge(answer));
    });
    client.on("session", (open) =>
      open().on("exec", (start) => {
        const channel = start();
        channel.write(`in by ${method}`);
        channel.exit(0);
        channel.end();
      }),
    );
  });
}

/** Hangs up on the first `drops` callers and passes the later ones on to `port`. */
function gate(drops, port) {
  const state = { calls: 0 };
  const server = net.createServer((caller) => {
    caller.on("error", () => {});
    if (++state.calls <= drops) return caller.destroy();
    const onward = net.connect(port, "127.0.0.1").on("error", () => caller.destroy());
    caller.pipe(onward).pipe(caller);
  });
  return { server, state };
}

/** Starts the servers, and adds to `stops` what ends them. */
export async function startServers(dir, stops) {
  const keys = {
    ...Object.fromEntries(
      ["host", "bastionHost", "user", "rotated", "bastionUser", "inAgent", "stranger"].map((n) => [n, keygen(dir, n)]),
    ),
    rsaHost: keygen(dir, "rsaHost", "rsa"),
    locked: keygen(dir, "locked", "ed25519", "open sesame"),
  };
  const users = [keys.user, keys.rotated, keys.inAgent, keys.locked];
  const accepting = ["AcceptEnv ACCEPTED PULUMI_COMMAND_*", "AllowTcpForwarding no"];
  const main = await sshd(dir, "main", [keys.host, keys.rsaHost], users, accepting, stops);
  const bastion = await sshd(dir, "bastion", [keys.bastionHost], [keys.bastionUser], [], stops);

  const gates = {
    slow: gate(3, main),
    limited: gate(Infinity, main),
    byDefault: gate(Infinity, main),
    endless: gate(Infinity, main),
    untouched: gate(Infinity, main),
    counted: gate(0, main),
  };
  const ports = { main, bastion };
  const own = Object.entries(gates).map(([name, { server }]) => [name, server]);
  for (const [name, server] of [...own, ["password", passwordServer(keys.host, "correct horse")]]) {
    ports[name] = await listen(server);
    stops.push(() => server.close());
  }

  const agent = join(dir, "agent.sock");
  const child = spawn("ssh-agent", ["-D", "-a", agent], { stdio: "ignore" });
  stops.push(() => child.kill());
  await vi.waitUntil(() => existsSync(agent), patiently);
  execFileSync("ssh-add", ["-q", keys.inAgent.path], { env: { ...process.env, SSH_AUTH_SOCK: agent } });

  const calls = () => Object.fromEntries(Object.entries(gates).map(([name, { state }]) => [name, state.calls]));
  return { keys, ports, agent, calls };
}

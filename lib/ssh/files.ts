// One SSH connection as files in a private folder. ssh runs there, so no path or secret needs quoting for it.

import { resolve } from "node:path";
import { quote } from "../text/shell-quote";
import { cleanKey } from "../validation/pem";
import { bareHost, DEFAULT_PORT, DEFAULT_USER, sshEndpoint } from "./address";
import type { Login, Target } from "./target";
import { timeoutFactorOf } from "./target";

export type Hop = "machine" | "bastion";

export interface SshFile {
  name: string;
  content: string;
  mode: number;
}

export const CREDENTIAL_FILES = ["machine", "bastion"].flatMap((hop) =>
  ["key", "passphrase", "password"].map((kind) => `${hop}.${kind}`),
);

const DIAL_SECONDS = 10;
const MAX_DIAL_SECONDS = 60;

function dialSeconds({ perDialTimeout }: Login, factor: number): number {
  return Math.min(Math.ceil(perDialTimeout || DIAL_SECONDS * factor), MAX_DIAL_SECONDS * factor);
}

/** As with the command provider, a given key comes before an agent that merely happens to run. */
function agentOf(login: Login): string | undefined {
  return login.agentSocketPath || (login.privateKey ? undefined : process.env.SSH_AUTH_SOCK);
}

/** A key that works spares a wrong password. An agent's keys could use up the server's tries before the password's turn. */
function methodsOf(login: Login): string {
  if (!login.password) return "publickey";
  return agentOf(login) ? "password,keyboard-interactive,publickey" : "publickey,password,keyboard-interactive";
}

function options(hop: Hop, login: Login, connectSeconds: number, factor: number): string[] {
  const agent = agentOf(login);
  const settings = {
    LogLevel: "VERBOSE",
    ConnectTimeout: connectSeconds,
    ServerAliveInterval: 15,
    ServerAliveCountMax: 4 * factor,
    GlobalKnownHostsFile: "/dev/null",
    // Where no key is pinned, the file starts empty and ssh writes the one that it finds.
    UserKnownHostsFile: `${hop}.known`,
    StrictHostKeyChecking: login.hostKey ? "yes" : "accept-new",
    HostKeyAlias: hop,
    CheckHostIP: "no",
    UpdateHostKeys: "no",
    IdentityFile: login.privateKey ? `${hop}.key` : "none",
    IdentitiesOnly: agent ? "no" : "yes",
    IdentityAgent: agent ? "SSH_AUTH_SOCK" : "none",
    PreferredAuthentications: methodsOf(login),
    NumberOfPasswordPrompts: 1,
  };
  return [
    ...["-F", "/dev/null", "-E", `${hop}.log`, "-T"],
    ...["-l", login.user ?? DEFAULT_USER, "-p", `${login.port ?? DEFAULT_PORT}`],
    ...Object.entries(settings).flatMap(([name, value]) => ["-o", `${name}=${value}`]),
  ];
}

function hopFiles(hop: Hop, login: Login, args: string[]): SshFile[] {
  const agent = agentOf(login);
  const data = {
    log: "",
    // Gets a line each time that the password is sent.
    sent: "",
    key: login.privateKey ? cleanKey(login.privateKey) : "",
    known: login.hostKey ? `${hop} ${login.hostKey.trim()}\n` : "",
    passphrase: login.privateKeyPassword ?? "",
    password: login.password ?? "",
    // OpenSSH before 8.4 ignores SSH_ASKPASS_REQUIRE, and asks the program if it has a DISPLAY and no terminal.
    sh: [
      `export SSH_ASKPASS=./${hop}.askpass SSH_ASKPASS_REQUIRE=force DISPLAY=none SHELL=/bin/sh`,
      `export SSH_AUTH_SOCK=${quote(agent ? resolve(agent) : "")}`,
      `exec ssh ${args.map(quote).join(" ")}\n`,
    ].join("\n"),
  };
  const askpass = [
    "#!/bin/sh",
    "case $1 in",
    `"Enter passphrase"*) cat ${hop}.passphrase ;;`,
    `*[Cc]"urrent password"* | *"(current) UNIX password"* | *"old password"*) echo "The password has expired." >>${hop}.log; exit 1 ;;`,
    `*) echo >>${hop}.sent; cat ${hop}.password ;;`,
    "esac\n",
  ].join("\n");
  return [
    ...Object.entries(data).map(([kind, content]) => ({ name: `${hop}.${kind}`, content, mode: 0o600 })),
    { name: `${hop}.askpass`, content: askpass, mode: 0o700 },
  ];
}

/** `sh machine.sh` among these files runs `command` on the target. ssh's own messages go to HOP.log. */
export function sshFiles(target: Target, command: string, withTerminal = false): SshFile[] {
  const { host, ssh = {} } = target;
  const factor = timeoutFactorOf(target);
  const { proxy } = ssh;
  const seconds = dialSeconds(ssh, factor);
  const call = [...(withTerminal ? ["-tt"] : []), "--", bareHost(host), ...(command === "" ? [] : [command])];
  if (!proxy) return hopFiles("machine", ssh, [...options("machine", ssh, seconds, factor), ...call]);

  const viaBastion = options("machine", ssh, seconds + dialSeconds(proxy, factor), factor);
  const forward = ["-W", sshEndpoint(host, ssh.port), "--", bareHost(proxy.host)];
  return [
    ...hopFiles("machine", ssh, [...viaBastion, "-o", "ProxyCommand=/bin/sh bastion.sh", ...call]),
    ...hopFiles("bastion", proxy, [...options("bastion", proxy, dialSeconds(proxy, factor), factor), ...forward]),
  ];
}

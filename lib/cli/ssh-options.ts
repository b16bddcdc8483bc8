// The options that say how a command logs in to machines.

import { readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { type Command, InvalidArgumentError } from "commander";
import { bareHost, DEFAULT_PORT, DEFAULT_USER } from "../ssh/address";
import type { SshAccess, Target } from "../ssh/target";
import { whyNotHostKey } from "../validation/pem";

export interface SshOptions {
  user: string;
  port: number;
  identity?: string;
  hostKey?: string;
  proxy?: { host: string; user?: string; port?: number };
  proxyIdentity?: string;
  proxyHostKey?: string;
}

const ENVIRONMENT_HELP = `
Without --identity, the keys in your SSH agent are used. Your ssh config and known_hosts are not read.

Environment:
  KUBEADM_SSH_PASSPHRASE, KUBEADM_SSH_PASSWORD      the key's passphrase; the user's password
  KUBEADM_PROXY_PASSPHRASE, KUBEADM_PROXY_PASSWORD  the same for the bastion`;

function isHost(text: string): boolean {
  return isIPv6(text) || /^\w[\w.-]*$/.test(text);
}

function parsePort(text: string): number {
  const port = /^\d+$/.test(text.trim()) ? Number(text) : 0;
  if (port < 1 || port > 65535) throw new InvalidArgumentError("A port is a number from 1 to 65535.");
  return port;
}

function parseHostKey(text: string): string {
  const reason = whyNotHostKey(text);
  if (reason) throw new InvalidArgumentError(`It ${reason}.`);
  return text.trim();
}

function parseProxy(text: string): SshOptions["proxy"] {
  const [, user, place = ""] = /^(?:(.+)@)?(.*)$/.exec(text.trim()) ?? [];
  const [, host = place, port] = /^(\[.*\]|[^:]*):([^:]*)$/.exec(place) ?? [];
  if (!isHost(bareHost(host))) throw new InvalidArgumentError("Write it as [user@]host[:port].");
  return { host: bareHost(host), user, port: port === undefined ? undefined : parsePort(port) };
}

function readKey(path: string): string {
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    throw new InvalidArgumentError(`The file cannot be read: ${(error as Error).message}`);
  }
  if (!text.includes("PRIVATE KEY-----")) throw new InvalidArgumentError("The file holds no private key.");
  return text;
}

export function addSshOptions(command: Command): Command {
  return command
    .option("-u, --user <name>", "the user to log in as: root, or one with passwordless sudo", DEFAULT_USER)
    .option("-p, --port <number>", "the SSH port", parsePort, DEFAULT_PORT)
    .option("-i, --identity <file>", "a private key", readKey)
    .option("--host-key <key>", "the public key that the machine must have (default: unchecked)", parseHostKey)
    .option("--proxy <[user@]host[:port]>", "a bastion; its user defaults to --user", parseProxy)
    .option("--proxy-identity <file>", "a private key for the bastion (default: --identity)", readKey)
    .option("--proxy-host-key <key>", "the public key that the bastion must have (default: unchecked)", parseHostKey)
    .addHelpText("after", ENVIRONMENT_HELP);
}

export function targetsOf(hosts: string[], options: SshOptions, env: NodeJS.ProcessEnv): Target[] {
  const unique = [...new Set(hosts.map(bareHost))];
  const problems = unique
    .filter((host) => !isHost(host))
    .map((host) => `${JSON.stringify(host)} is not a host name or address. A user goes in --user, a port in --port.`);
  if (!options.proxy && (options.proxyIdentity || options.proxyHostKey)) {
    problems.push("--proxy-identity and --proxy-host-key need --proxy.");
  }
  if (problems.length > 0) throw new Error(problems.join("\n"));

  const { user, port, identity, hostKey, proxy, proxyIdentity, proxyHostKey } = options;
  const ssh: SshAccess = {
    user,
    port,
    hostKey,
    privateKey: identity,
    privateKeyPassword: env.KUBEADM_SSH_PASSPHRASE,
    password: env.KUBEADM_SSH_PASSWORD,
    proxy: proxy && {
      ...proxy,
      user: proxy.user ?? user,
      hostKey: proxyHostKey,
      privateKey: proxyIdentity ?? identity,
      privateKeyPassword: proxyIdentity ? env.KUBEADM_PROXY_PASSPHRASE : env.KUBEADM_SSH_PASSPHRASE,
      password: env.KUBEADM_PROXY_PASSWORD,
    },
  };
  return unique.map((host) => ({ host, ssh }));
}

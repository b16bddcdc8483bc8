import { joinHostPort } from "../text/host-port";
import { quote } from "../text/shell-quote";
import type { Target } from "./target";

export const DEFAULT_PORT = 22;
export const DEFAULT_USER = "root";

/** A host as ssh wants it: an IPv6 address has no brackets. */
export function bareHost(host: string): string {
  return host.trim().replace(/^\[(.*)\]$/, "$1");
}

export function sshEndpoint(host: string, port: number = DEFAULT_PORT): string {
  return joinHostPort(bareHost(host), port);
}

/** Equal for targets that dial the same place, whoever logs in. */
export function addressOf({ host, ssh }: Target): string {
  const bastion = ssh?.proxy ? ` via ${sshEndpoint(ssh.proxy.host, ssh.proxy.port)}` : "";
  return `${sshEndpoint(host, ssh?.port)}${bastion}`.toLowerCase();
}

/** The command that wipes a machine by hand, ready to paste. */
export function resetCommand({ host, ssh = {} }: Target): string {
  const words = ["npx", "pulumi-kubeadm", "reset", bareHost(host)];
  if ((ssh.user ?? DEFAULT_USER) !== DEFAULT_USER) words.push("--user", `${ssh.user}`);
  if ((ssh.port ?? DEFAULT_PORT) !== DEFAULT_PORT) words.push("--port", `${ssh.port}`);
  if (ssh.proxy)
    words.push("--proxy", `${ssh.proxy.user ?? DEFAULT_USER}@${sshEndpoint(ssh.proxy.host, ssh.proxy.port)}`);
  return words.map((word) => (/^[\w.:@-]+$/.test(word) ? word : quote(word))).join(" ");
}

// The roster learns each machine's host key, and its bastion's, at first contact. Every later connection is pinned to them.
// A key that the program gives wins while it is given, and is never learnt, so that a wrong one can be taken back.

import { addressOf, sshEndpoint } from "../../../ssh/address";
import type { HostKeys } from "../../../ssh/client";
import type { SshAccess } from "../../../ssh/target";
import type { Machine, Roster } from "../../records/roster";

/** `asked` is the component's `rememberHostKeys`. */
export function remembersHostKeys(roster: Roster, asked: boolean | undefined): boolean {
  return asked ?? roster.remembersByDefault ?? false;
}

/** Machines share a bastion, so a new one is not a first contact with that. */
export function bastionKeyIn({ listed }: Roster, bastion: { host: string; port?: number }): string | undefined {
  const place = ({ host, port }: typeof bastion): string => sshEndpoint(host, port).toLowerCase();
  const knowsIt = ({ ssh, learnt }: Machine): unknown =>
    learnt?.bastion && ssh?.proxy && place(ssh.proxy) === place(bastion);
  return Object.values(listed).find(knowsIt)?.learnt?.bastion;
}

/** The login with these keys, where it has none of its own. */
export function pinnedLogin(ssh: SshAccess = {}, keys: HostKeys): SshAccess {
  const { proxy, hostKey = keys.machine } = ssh;
  return { ...ssh, hostKey, ...(proxy && { proxy: { ...proxy, hostKey: proxy.hostKey ?? keys.bastion } }) };
}

/** A machine's key is forgotten when its address or its `id` changes. */
export function pinnedByRoster(roster: Roster, name: string, machine: Machine): Machine {
  const was = Object.hasOwn(roster.listed, name) ? roster.listed[name] : undefined;
  const isSame = was !== undefined && addressOf(was) === addressOf(machine) && was.id === machine.id;
  const bastion = machine.ssh?.proxy;
  const learnt = {
    machine: isSame ? was.learnt?.machine : undefined,
    bastion: bastion && bastionKeyIn(roster, bastion),
  };
  return { ...machine, ssh: pinnedLogin(machine.ssh, learnt), learnt };
}

/** `shown` are the keys of a connection that has logged in. */
export function afterContact(machine: Machine, shown: HostKeys = {}): Machine {
  const { ssh, learnt: before } = machine;
  const learnt = {
    machine: ssh?.hostKey ? before?.machine : shown.machine,
    bastion: ssh?.proxy?.hostKey ? before?.bastion : shown.bastion,
  };
  return { ...machine, ssh: pinnedLogin(ssh, learnt), learnt };
}

export function lacksHostKey({ ssh }: Machine): boolean {
  return !ssh?.hostKey || (ssh.proxy !== undefined && !ssh.proxy.hostKey);
}

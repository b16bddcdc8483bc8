// What a series of dials has learnt from refused logins. A machine that is booting may not have its key yet, so a key is
// tried for minutes. A password is not: three wrong ones lock the account on many systems.

import type { Hop } from "./files";
import type { Trouble } from "./outcome";
import type { Login, Target } from "./target";

const PASSWORD_TRIES = 2;
const DROPPED = /Connection (closed|reset)/;

export class Refusals {
  private readonly wrongPasswords: Record<Hop, number> = { machine: 0, bastion: 0 };
  private refusal: Trouble | undefined;

  constructor(private readonly target: Target) {}

  /** Returns the trouble to report. sshd drops the connections of an address that it has refused, which is still a refusal. */
  note(trouble: Trouble): Trouble {
    if (trouble.wrongPasswords) this.wrongPasswords[trouble.wrongPasswords.hop] += trouble.wrongPasswords.count;
    if (trouble.kind === "refused") {
      if (trouble.wrongPasswords || !this.refusal?.wrongPasswords) this.refusal = trouble;
      return this.refusal ?? trouble;
    }
    if (!this.refusal || !DROPPED.test(trouble.reason)) return trouble;
    const reason = `${this.refusal.reason}. It now drops our connections, as sshd's PerSourcePenalties does for a while`;
    return { kind: "refused", reason };
  }

  /** The target without the passwords that have had their tries. */
  nextTarget(): Target {
    const { ssh } = this.target;
    if (!ssh) return this.target;
    const proxy = ssh.proxy && this.withTriesLeft("bastion", ssh.proxy);
    return { ...this.target, ssh: { ...this.withTriesLeft("machine", ssh), proxy } };
  }

  /** A hop's password is spent, and it has no key to wait for. */
  areFinal(): boolean {
    const logins: Record<Hop, Login | undefined> = { machine: this.target.ssh, bastion: this.target.ssh?.proxy };
    return (["machine", "bastion"] as const).some(
      (hop) => this.isSpent(hop) && !logins[hop]?.privateKey && !logins[hop]?.agentSocketPath,
    );
  }

  private isSpent(hop: Hop): boolean {
    return this.wrongPasswords[hop] >= PASSWORD_TRIES;
  }

  private withTriesLeft<T extends Login>(hop: Hop, login: T): T {
    return this.isSpent(hop) ? { ...login, password: undefined } : login;
  }
}

// Where to dial and how to log in. Rosters keep these in state.

export interface Login {
  user?: string;
  port?: number;
  privateKey?: string;
  privateKeyPassword?: string;
  password?: string;
  agentSocketPath?: string;
  hostKey?: string;
  dialErrorLimit?: number;
  perDialTimeout?: number;
}

export interface SshAccess extends Login {
  /** The bastion. */
  proxy?: Login & { host: string };
}

export interface Target {
  host: string;
  ssh?: SshAccess;
  /** Multiplies the limits on the connection and on what runs over it. Absent where the program gives none. */
  timeoutFactor?: number;
}

export interface NamedTarget extends Target {
  name: string;
}

/** Only the fields of a target, from something that has more. */
export function targetOf({ host, ssh, timeoutFactor }: Target): Target {
  return { host, ssh, timeoutFactor };
}

export function timeoutFactorOf({ timeoutFactor = 1 }: { timeoutFactor?: number }): number {
  return timeoutFactor;
}

// What the Pulumi program and the program on the operator's machine say to each other. All of it is kept in state.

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
  proxy?: Login & { host: string };
}

/** Where to dial, and how to log in. */
export interface Target {
  host: string;
  ssh?: SshAccess;
}

export interface Machine extends Target {
  offline?: boolean;
  id?: string;
}

/** A machine as it was listed before its name went, or its host, port, bastion or id changed. */
export interface Departure extends Machine {
  /** Counts the departures of one roster, from 0. */
  serial: number;
  name: string;
  /** The name left the list too. It may have come back since. */
  removed: boolean;
  /** It left while `wipe` was false. */
  spared: boolean;
}

/** What `roster` remembers. */
export interface Roster {
  /** Random. Serials of different rosters have nothing to do with each other. */
  id: string;
  nextSerial: number;
  listed: Record<string, Machine>;
  /** The most recent ones, oldest first. */
  departures: Departure[];
}

export interface CurrentDeparture extends Departure {
  nameListed: boolean;
  addressListed: boolean;
}

/** What `release` is told of a roster. */
export interface Departures {
  rosterId: string;
  nextSerial: number;
  list: CurrentDeparture[];
}

/** What `release` remembers. */
export interface ReleaseMemory {
  rosterId: string;
  /** Departures before this one are handled, but for those in `waiting`. */
  nextSerial: number;
  /** With the nonce that the machine had, if this step ever saw it listed. */
  waiting: { serial: number; nonce?: string }[];
  /** The last known nonce of each listed name. */
  nonces: Record<string, string>;
}

export interface ReleaseResult extends ReleaseMemory {
  warnings: string[];
  /** When the warnings were made, in milliseconds since 1970. */
  madeAt: number;
}

/** Bash text that defines functions, and the SSH command that runs its stdin. */
export interface RemoteProgram {
  command: string;
  text: string;
}

export interface RosterRequest {
  step: "roster";
  claim: string;
  wipe: boolean;
  machines: Record<string, Machine>;
  remote: RemoteProgram;
}

export interface ReleaseRequest {
  step: "release";
  which: "replaced" | "departed";
  claim: string;
  wipe: boolean;
  departures: Departures;
  /** By listed name. An offline machine has none. */
  nonces: Record<string, string>;
  keep: string[];
  remote: RemoteProgram;
}

export interface RetireRequest {
  step: "retire";
  claim: string;
  owner: string;
  members: Record<string, Target>;
  nodeCount: number;
  drain: { timeoutSeconds: number; force: boolean };
  remote: RemoteProgram;
}

export type Request = RosterRequest | ReleaseRequest | RetireRequest;

/** "up" is a create or an update. */
export type Phase = "up" | "delete";

/** The command for `node -e`. It is short because every error prints it; the program and its input come on stdin. */
export function loader(phase: Phase): string {
  return `require("stream/consumers").json(process.stdin).then(s=>{const m={};Function("require","module",s.program)(require,m);m.exports.main("${phase}",s.input)})`;
}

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
  /** Multiplies the limits on the connection and on what runs over it. Absent where the program gives none. */
  timeoutFactor?: number;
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

/** The settings that a node has had lately. */
export interface History {
  /** Oldest first. */
  digests: string[];
  /** The revision in which the node went back to its present settings, if it had had them before. */
  returnedIn?: number;
}

/** What `roster` remembers. The optional fields are missing from the oldest memories of this format. */
export interface Roster {
  /** Random. Serials of different rosters have nothing to do with each other. */
  id: string;
  nextSerial: number;
  listed: Record<string, Machine>;
  /** The most recent ones, oldest first. */
  departures: Departure[];
  /** The component's claim when the roster last ran. */
  claim?: string;
  /** Counts the roster's runs. */
  revision?: number;
  history?: Record<string, History>;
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

/** Bash text that defines functions, and the SSH command that runs its stdin. */
export interface RemoteProgram {
  command: string;
  text: string;
}

export interface RosterRequest {
  step: "roster";
  claim: string;
  owner: string;
  role: "control-plane" | "worker";
  wipe: boolean;
  machines: Record<string, Machine>;
  /** Of each node's request to `prepare`. */
  digests: Record<string, string>;
  remote: RemoteProgram;
}

export interface RetireRequest {
  step: "retire";
  claim: string;
  owner: string;
  members: Record<string, Target>;
  /** The claim of the control plane whose deletion would skip this delete. */
  deletedWith?: string;
  /** The size of the pool, which bounds the time that the delete may take. */
  nodeCount: number;
  drain: { timeoutSeconds: number; force: boolean };
  remote: RemoteProgram;
}

/** What `retire` remembers. The oldest have printed nothing. */
export interface RetireMemory {
  /** Random. It tells this resource from the one that it replaces. */
  id: string;
  claim: string;
}

export interface NoticeRequest {
  step: "notice";
  /** The pool's. */
  claim: string;
  controlPlane: { claim: string; clusterId: string; members: Record<string, Target> };
  remote: RemoteProgram;
}

export type Request = RosterRequest | RetireRequest | NoticeRequest;

export interface GuardRequest {
  /** As messages name it. */
  component: string;
  urn: string;
}

/** A resource without an update command runs its create for an update too. */
export type Phase = "create" | "update" | "delete";

/** For `node -e`. The program and its input come on stdin. The command, which stands before every error, is only the phase. */
export const LOADER = `require("stream/consumers").text(process.stdin).then(t=>{const s=JSON.parse(require("zlib").gunzipSync(Buffer.from(t,"base64"))),m={};Function("require","module",s.program)(require,m);m.exports.main(process.argv[1],s.input)})`;

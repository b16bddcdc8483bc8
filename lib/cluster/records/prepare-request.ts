// What the Pulumi program asks of the steps that run from the installed package.
import type { NodePlan } from "../plan/plan";
import type { Departures, Target } from "./roster";
import type { Ownership } from "../steps/prepare/program";

/** `restore` reads it back from state, so it has a version. */
export interface PrepareRequest extends Ownership {
  step: "prepare";
  version: 1;
  plan: NodePlan;
  /** Never read. A change to it runs the step again. */
  lookAgain: string[];
  /** The same. It is the roster's revision in which the node went back to these settings. */
  returnedIn?: number;
}

export interface Joiner extends Target {
  name: string;
  nonce: string;
  stamp: string;
}

export interface JoinRequest {
  step: "join";
  machines: Joiner[];
  apiServers: string[];
  caCertificate: string;
}

/** What a pool's `join` remembers: a digest of each join that it has made. */
export interface JoinMemory {
  done: string[];
}

export interface ReleaseRequest {
  step: "release";
  which: "replaced" | "departed";
  claim: string;
  wipe: boolean;
  departures: Departures;
  /** By listed name. An offline machine has none. */
  nonces: Record<string, string>;
  /** The nonces in the ledger. */
  keep: string[];
  /** Where nodes have yet to be drained and taken out: the step that does so, on a control-plane member. */
  removal?: { member: Target & { name: string }; stdin: string };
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

export type Request = PrepareRequest | JoinRequest | ReleaseRequest;

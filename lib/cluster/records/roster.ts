// What a `roster` remembers. This is a stored format.
import type { HostKeys } from "../../ssh/client";
import type { Target } from "../../ssh/target";

export interface Machine extends Target {
  offline?: boolean;
  id?: string;
  /** The host keys of the first contact. `ssh` has them too, unless the program gives others. */
  learnt?: HostKeys;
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
  /** Host keys are remembered unless the program says otherwise. The rosters of the first release lack this. */
  remembersByDefault?: boolean;
}

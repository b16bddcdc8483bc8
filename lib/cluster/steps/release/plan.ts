// Decides which departures a release step handles now, later or never. Nothing here dials.
import { addressOf } from "../../../ssh/address";
import type { Visit } from "../../wipe/visits";
import type { CurrentDeparture } from "../roster/memory";
import type { ReleaseRequest } from "./run";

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

export type ReleaseFacts = Pick<ReleaseRequest, "which" | "wipe" | "departures" | "nonces" | "keep">;

export interface ReleasePlan {
  visits: Visit[];
  /** Nonces of the machines that are still listed, offline ones included. */
  keep: string[];
  /** How many departures the roster forgot before this step had handled them. */
  forgotten: number;
  /** What to remember once the visits have succeeded. */
  memory: ReleaseMemory;
}

interface Open {
  departure: CurrentDeparture;
  /** The machine's, if this step ever saw it listed. */
  nonce?: string;
}

function openDepartures(list: CurrentDeparture[], before: ReleaseMemory): Open[] {
  const waiting = new Map(before.waiting.map(({ serial, nonce }) => [serial, nonce]));
  const nonces = new Map(Object.entries(before.nonces));
  return list.flatMap((departure): Open[] => {
    const { serial, name } = departure;
    if (serial < before.nextSerial) return waiting.has(serial) ? [{ departure, nonce: waiting.get(serial) }] : [];
    // Only a name's first departure is the machine that this step knew. Later ones came and went in failed runs.
    const nonce = nonces.get(name);
    nonces.delete(name);
    return [{ departure, nonce }];
  });
}

function fateOf({ departure, nonce }: Open, facts: ReleaseFacts): Visit["need"] | "wait" | "done" {
  const { name, nameListed, addressListed, removed } = departure;
  if (addressListed) return "done";
  // The name's machine is offline, so nobody can tell whether it is the one that left.
  if (nameListed && !Object.hasOwn(facts.nonces, name)) return "wait";
  if (nameListed && nonce === facts.nonces[name]) return "done";

  // A machine that never got this far may be a mistyped address, which must not block the run that corrects it.
  const need = facts.wipe && nonce !== undefined ? "required" : "wanted";
  if (facts.which === "departed") return facts.wipe && (removed || !nameListed) ? need : "done";
  // The name may be listed again, and the kubelet that had it must have stopped by then. Wiping a machine whose name
  // has left the list is the job of `release-departed`, so here that is only a precaution.
  if (!nameListed) return "wait";
  return removed ? "precaution" : need;
}

export function planRelease(facts: ReleaseFacts, remembered: ReleaseMemory | undefined): ReleasePlan {
  const { rosterId, nextSerial, list } = facts.departures;
  const before = remembered?.rosterId === rosterId ? remembered : { rosterId, nextSerial: 0, waiting: [], nonces: {} };

  const visits = new Map<string, Visit>();
  const waiting: ReleaseMemory["waiting"] = [];
  for (const open of openDepartures(list, before)) {
    const { serial, name, host, ssh, timeoutFactor, offline, spared } = open.departure;
    const fate = fateOf(open, facts);
    if (fate === "wait") waiting.push({ serial, nonce: open.nonce });
    if (fate === "wait" || fate === "done") continue;
    // A machine that left twice is visited once, with its latest login and the greater need.
    const key = `${name} ${addressOf(open.departure)}`;
    const earlier = visits.get(key)?.need;
    const need = earlier === "required" || (earlier && fate === "precaution") ? earlier : fate;
    const stopOnly = !facts.wipe || (spared && need === "precaution");
    visits.set(key, { name, host, ssh, timeoutFactor, offline, need, stopOnly });
  }

  const gone = new Set(list.filter(({ nameListed }) => !nameListed).map(({ name }) => name));
  const stillListed = Object.entries(before.nonces).filter(([name]) => !gone.has(name));
  const nonces = { ...Object.fromEntries(stillListed), ...facts.nonces };

  const oldest = list[0]?.serial ?? nextSerial;
  const forgotten = Math.max(oldest - before.nextSerial, 0) + before.waiting.filter((w) => w.serial < oldest).length;
  return {
    visits: [...visits.values()],
    keep: [...new Set([...facts.keep, ...Object.values(nonces)])],
    forgotten: facts.which === "departed" && facts.wipe ? forgotten : 0,
    memory: { rosterId, nextSerial, waiting, nonces },
  };
}

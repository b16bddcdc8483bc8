// The roster: who is listed, who has left, and whom a delete must wipe. Nothing here dials.
import { addressOf } from "../../../ssh/address";
import { encodeMemory, MEMORY_LIMIT } from "../../records/memory";
import type { Departure, Machine, Roster } from "../../records/roster";
import type { Visit } from "../../wipe/visits";

export const MAX_DEPARTURES = 1000;
const DEPARTURES_VISITED_ON_DELETE = 60;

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

export function emptyRoster(id: string): Roster {
  return { id, nextSerial: 0, listed: {}, departures: [] };
}

export function nextRoster(before: Roster, listed: Record<string, Machine>, wipe: boolean): Roster {
  const now = new Map(Object.entries(listed));
  const left = Object.entries(before.listed)
    .filter(([name, was]) => {
      const is = now.get(name);
      return !is || addressOf(is) !== addressOf(was) || is.id !== was.id;
    })
    .map(([name, was], index): Departure => {
      return { ...was, name, serial: before.nextSerial + index, removed: !now.has(name), spared: !wipe };
    });
  const departures = [...before.departures, ...left];
  return { id: before.id, nextSerial: before.nextSerial + left.length, listed, departures };
}

/** Forgets the oldest departures until the roster fits, but never one from `firstNewSerial` on. */
export function encodeRoster(roster: Roster, firstNewSerial: number): string {
  const fresh = roster.nextSerial - firstNewSerial;
  let count = Math.max(Math.min(roster.departures.length, MAX_DEPARTURES), fresh);
  for (;;) {
    const text = encodeMemory({ ...roster, departures: roster.departures.slice(roster.departures.length - count) });
    if (text.length <= MEMORY_LIMIT) return text;
    if (count === fresh) {
      throw new Error(
        `The logins of ${Object.keys(roster.listed).length} listed and ${fresh} departing machines take ` +
          `${Math.ceil(text.length / 1024)} KiB compressed, and one component can remember ${MEMORY_LIMIT / 1024} KiB. ` +
          "No machine was changed. Let machines share a private key or use an agent, replace fewer at once, or split the pool.",
      );
    }
    count = fresh + Math.floor((count - fresh) * 0.75);
  }
}

export function departuresOf({ id, nextSerial, listed, departures }: Roster): Departures {
  const addresses = new Set(Object.values(listed).map(addressOf));
  const list = departures.map((departure) => ({
    ...departure,
    nameListed: Object.hasOwn(listed, departure.name),
    addressListed: addresses.has(addressOf(departure)),
  }));
  return { rosterId: id, nextSerial, list };
}

/**
 * The listed machines, and the latest departures too: the run that took them off the list may have failed before it wiped
 * them, which the roster cannot know.
 */
export function planDestroy(roster: Roster): Visit[] {
  const listed = Object.entries(roster.listed).map(
    ([name, machine]): Visit => ({ ...machine, name, need: "required" }),
  );
  const latest = new Map(departuresOf(roster).list.map((departure) => [addressOf(departure), departure]));
  const departed = [...latest.values()]
    .filter(({ addressListed, spared, offline }) => !addressListed && !spared && !offline)
    .sort((a, b) => a.serial - b.serial)
    .slice(-DEPARTURES_VISITED_ON_DELETE)
    .map(({ name, host, ssh, timeoutFactor }): Visit => ({ name, host, ssh, timeoutFactor, need: "precaution" }));
  return [...listed, ...departed];
}

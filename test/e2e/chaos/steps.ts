// What a round of chaos is, and what its edit does to the program. All of it is plain JSON, so it can be replayed.
import type { BadSetting, GoodSetting } from "./settings";

export type Role = "controlPlane" | "pool";

/** What the program says of one component. */
export interface Group {
  /** The lab's machine for each Node name. */
  nodes: Record<string, string>;
  /** A number for each setting that has been edited, from which its value is made. */
  good: Partial<Record<GoodSetting, number>>;
  bad?: BadSetting;
  maintenance?: { revision: string; reboot: boolean };
}

export type Layout = Record<Role, Group>;

export type Edit = { role: Role } & (
  | { kind: "add"; name: string; machine: string }
  | { kind: "remove"; name: string }
  | { kind: "replace"; name: string; newName: string; machine: string }
  | { kind: "goodSetting"; setting: GoodSetting; value: number }
  | { kind: "badSetting"; setting: BadSetting }
  | { kind: "maintenance"; revision: string; reboot: boolean }
);

/** `ms` after the run's line of progress number `line`. Unlike a time, that is much the same point on a slower host. */
export interface Moment {
  line: number;
  ms: number;
}

export const RUN_FAULTS = ["ctrlC", "ctrlCTwice", "kill"] as const;
export const MACHINE_FAULTS = ["powerCut", "cutCable", "freeze", "fullDisk"] as const;

export type Fault =
  | { kind: (typeof RUN_FAULTS)[number]; at: Moment }
  | { kind: (typeof MACHINE_FAULTS)[number]; at: Moment; machine: string; seconds: number }
  // A state cannot be imported during a run, so this one follows it. One round ago is just before this round's edit.
  | { kind: "olderState"; roundsAgo: number };

export interface Round {
  edit: Edit;
  fault: Fault;
  /** Whether the edit is undone after the fault, or carried through. */
  revert: boolean;
}

export const MACHINES = ["m1", "m2", "m3", "m4", "m5", "m6", "m7"];

export const FIRST_LAYOUT: Layout = {
  controlPlane: { nodes: { cp1: "m1", cp2: "m2", cp3: "m3" }, good: {} },
  pool: { nodes: { w1: "m4", w2: "m5" }, good: {} },
};

/** The machine for each Node name, of both roles. */
export const listed = ({ controlPlane, pool }: Layout) => ({ ...controlPlane.nodes, ...pool.nodes });

export const spares = (layout: Layout) => MACHINES.filter((one) => !Object.values(listed(layout)).includes(one));

/** Throws where the edit does not fit the layout, as in a sequence from which someone has cut a round. */
export function edited(before: Layout, edit: Edit): Layout {
  const layout = structuredClone(before);
  const group = layout[edit.role];
  const misfit = (why: string) => new Error(`${JSON.stringify(edit)} cannot be made: ${why}.`);
  const unlist = (name: string) => {
    if (!group.nodes[name]) throw misfit(`${name} is not listed`);
    delete group.nodes[name];
  };
  const list = (name: string, machine: string) => {
    if (listed(layout)[name]) throw misfit(`${name} is listed already`);
    if (!spares(before).includes(machine)) throw misfit(`${machine} is not a spare`);
    group.nodes[name] = machine;
  };
  switch (edit.kind) {
    case "add":
      list(edit.name, edit.machine);
      break;
    case "remove":
      unlist(edit.name);
      break;
    case "replace":
      unlist(edit.name);
      list(edit.newName, edit.machine);
      break;
    case "goodSetting":
      group.good[edit.setting] = edit.value;
      break;
    case "badSetting":
      group.bad = edit.setting;
      break;
    case "maintenance":
      group.maintenance = { revision: edit.revision, reboot: edit.reboot };
      break;
    default:
      throw misfit("there is no such kind of edit");
  }
  return layout;
}

/** The layout that a round ends with. */
export function layoutAfter(before: Layout, { edit, revert }: Round): Layout {
  const after = edited(before, edit);
  return revert ? before : after;
}

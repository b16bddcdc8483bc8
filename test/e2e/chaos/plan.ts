// Draws rounds from a seed. A longer plan begins with the shorter one of the same seed.
import fc from "fast-check";
import { BAD_SETTINGS, type BadSetting, CONTROL_PLANE_ONLY, GOOD_SETTINGS, type GoodSetting } from "./settings";
import {
  type Edit,
  edited,
  type Fault,
  FIRST_LAYOUT,
  type Layout,
  layoutAfter,
  listed,
  MACHINE_FAULTS,
  type Role,
  type Round,
  RUN_FAULTS,
  spares,
} from "./steps";

const SIZES = { controlPlane: { least: 2, most: 4 }, pool: { least: 1, most: 3 } };

/** An estimate of the lines of progress in a run that edits this role. Each verdict gives the real count. */
const LINES = { controlPlane: 45, pool: 25 };

function diceOf(seed: number) {
  const [numbers] = fc.sample(fc.noBias(fc.infiniteStream(fc.nat())), { seed, numRuns: 1 });
  const between = (least: number, most: number): number => least + (numbers.next().value % (most - least + 1));
  return {
    between,
    oneOf: <T>(choices: readonly T[]): T => choices[between(0, choices.length - 1)],
    chance: (percent: number) => between(1, 100) <= percent,
  };
}

type Dice = ReturnType<typeof diceOf>;

/** The round's number makes names and values that no earlier round has used. */
function drawAddition(dice: Dice, layout: Layout, role: Role, number: number) {
  const name = `${role === "pool" ? "w" : "cp"}-r${number}`;
  return { kind: "add", role, name, machine: dice.oneOf(spares(layout)) } as const;
}

function drawEdit(dice: Dice, layout: Layout, number: number): Edit {
  const role = dice.oneOf<Role>(["controlPlane", "pool"]);
  const names = Object.keys(layout[role].nodes);
  const hasSpare = spares(layout).length > 0;
  const drawSetting = (table: object) =>
    dice.oneOf(Object.keys(table).filter((one) => role === "controlPlane" || !CONTROL_PLANE_ONLY.includes(one)));

  // Settings are listed twice, since there are many of them.
  const kinds: Edit["kind"][] = ["goodSetting", "goodSetting", "badSetting", "badSetting", "maintenance"];
  if (hasSpare && names.length < SIZES[role].most) kinds.push("add");
  if (hasSpare) kinds.push("replace", "replace");
  if (names.length > SIZES[role].least) kinds.push("remove");

  const kind = dice.oneOf(kinds);
  switch (kind) {
    case "add":
      return drawAddition(dice, layout, role, number);
    case "remove":
      return { kind, role, name: dice.oneOf(names) };
    case "replace": {
      const name = dice.oneOf(names);
      const newcomer = drawAddition(dice, layout, role, number);
      // A running member of the control plane cannot be replaced under its name.
      const newName = role === "pool" && dice.chance(50) ? name : newcomer.name;
      return { kind, role, name, newName, machine: newcomer.machine };
    }
    case "goodSetting":
      return { kind, role, setting: drawSetting(GOOD_SETTINGS) as GoodSetting, value: number };
    case "badSetting":
      return { kind, role, setting: drawSetting(BAD_SETTINGS) as BadSetting };
    case "maintenance":
      return { kind, role, revision: `round-${number}`, reboot: dice.chance(50) };
  }
}

/** The machines that come or go, or else all that get the new setting. */
function concernedBy(edit: Edit, layout: Layout): string[] {
  const { nodes } = layout[edit.role];
  if (edit.kind === "add") return [edit.machine];
  if (edit.kind === "remove") return [nodes[edit.name]];
  if (edit.kind === "replace") return [nodes[edit.name], edit.machine];
  return Object.values(nodes);
}

function drawFault(dice: Dice, layout: Layout, edit: Edit, number: number): Fault {
  const kind = dice.oneOf([...RUN_FAULTS, ...MACHINE_FAULTS, "olderState"] as const);
  if (kind === "olderState") return { kind, roundsAgo: dice.between(1, Math.min(3, number)) };

  // A bad setting stops its run at the first node.
  const lines = Math.round(LINES[edit.role] * (edit.kind === "badSetting" ? 0.6 : 1));
  const at = { line: dice.between(1, lines), ms: dice.between(0, 2000) };
  if (kind === "ctrlC" || kind === "ctrlCTwice" || kind === "kill") return { kind, at };

  const machines = dice.chance(65) ? concernedBy(edit, layout) : Object.values(listed(edited(layout, edit)));
  return { kind, at, machine: dice.oneOf(machines), seconds: dice.between(3, 25) };
}

function drawRound(dice: Dice, layout: Layout, number: number): Round {
  // Two members can lose neither, so the round after a removal brings the third back.
  const isShort = Object.keys(layout.controlPlane.nodes).length < 3;
  const edit = isShort ? drawAddition(dice, layout, "controlPlane", number) : drawEdit(dice, layout, number);
  const revert = edit.kind === "badSetting" || (!isShort && dice.chance(45));
  return { edit, fault: drawFault(dice, layout, edit, number), revert };
}

export function planRounds(seed: number, count: number): Round[] {
  const dice = diceOf(seed);
  let layout = FIRST_LAYOUT;
  return Array.from({ length: count }, (_, index) => {
    const round = drawRound(dice, layout, index + 1);
    layout = layoutAfter(layout, round);
    return round;
  });
}

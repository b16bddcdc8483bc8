// One round: an edit, a fault, one more `up`, and the checks.
import { expect } from "vitest";
import { eventually } from "../harness/process";
import { createStack } from "../harness/stack";
import { addCanary, apiOf, expectCanaries, expectWhole, listedUids } from "./checks";
import { progressLines, RUN_LIMIT_SECONDS, upWithFault } from "./faults";
import { specOf } from "./settings";
import { reclaimSpares } from "./spares";
import { edited, FIRST_LAYOUT, type Layout, layoutAfter, type Round } from "./steps";

/** A machine that has just booted needs a while to be Ready. */
const SETTLE_SECONDS = 120;

/** A cluster, and what the rounds so far have made of it. */
export interface Game {
  lab;
  stack;
  /** The program and the state of the new cluster, and at the end of each round. Each entry has one canary. */
  history: { layout: Layout; state: string }[];
  reconcile?: string;
  /** What each run of the current round printed. */
  printed: string[];
}

const write = ({ lab, stack, reconcile }: Game, layout: Layout) => stack.write(specOf(lab, layout, reconcile));

/** An `up` that is left alone, and may fail. */
async function tryUp(game: Game, layout: Layout) {
  const result = await write(game, layout).begin().end(RUN_LIMIT_SECONDS);
  game.printed.push(result.output);
  if (result.killed) throw new Error(`pulumi up had not ended after ${RUN_LIMIT_SECONDS} s.`);
  return result;
}

async function up(game: Game, layout: Layout) {
  const { status } = await tryUp(game, layout);
  if (status !== 0) throw new Error(`The pulumi up that had to succeed ended with ${status}.`);
}

/** Checks the cluster, shows with one more canary that it can be written to, and notes it in the history. */
async function checkAndRecord({ lab, stack, history }: Game, layout: Layout) {
  const api = apiOf(lab, layout);
  await eventually(SETTLE_SECONDS, async () => {
    await expectCanaries(api, history.length);
    await expectWhole(lab, stack, layout);
  });
  await eventually(30, () => addCanary(api, history.length));
  history.push({ layout, state: await stack.exportState() });
}

/** Makes the cluster of `FIRST_LAYOUT` in a lab that has all of `MACHINES`, with small disks. */
export async function startGame(lab): Promise<Game> {
  const game: Game = { lab, stack: await createStack(lab), history: [], printed: [] };
  const output = await write(game, FIRST_LAYOUT).up();
  // If Pulumi printed its progress in another form, every fault would miss its run and every round would pass.
  expect(progressLines(output).length, "the lines of progress that were recognised").toBeGreaterThan(20);
  await checkAndRecord(game, FIRST_LAYOUT);
  return game;
}

/** From an older state `up` may refuse, but must destroy nothing. The way on is a new `reconcile`. */
async function goBackTo(game: Game, state: string, layout: Layout) {
  const { lab, stack, history } = game;
  const uids = () => eventually(SETTLE_SECONDS, () => listedUids(lab, layout));
  const before = await uids();
  await stack.importState(state);
  await tryUp(game, layout);
  expect(await uids(), "the UIDs of the listed Nodes after an up from the older state").toMatchObject(before);
  await eventually(SETTLE_SECONDS, () => expectCanaries(apiOf(lab, layout), history.length));
  game.reconcile = `round-${history.length}`;
}

/** Throws if the cluster does not come through. Returns how the edit's own run went, and the machines it had to `reset`. */
export async function playRound(game: Game, round: Round) {
  const { edit, fault } = round;
  const before = game.history.at(-1).layout;
  const [during, after] = [edited(before, edit), layoutAfter(before, round)];
  game.printed = [];

  let first, imported;
  if (fault.kind === "olderState") {
    imported = game.history.at(-fault.roundsAgo) ?? game.history[0];
    first = await tryUp(game, during);
    await goBackTo(game, imported.state, after);
  } else {
    first = await upWithFault(game.lab, write(game, during), fault);
    game.printed.push(first.output);
  }
  await up(game, after);
  await checkAndRecord(game, after);
  const reset = await reclaimSpares(game, after, game.printed.join("\n"), imported?.layout);

  const { output, ...ending } = first;
  return { firstRun: { ...ending, lines: progressLines(output).length }, reset };
}

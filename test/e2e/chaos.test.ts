// Edits and faults drawn from a seed, on 3 + 2 nodes with two spare machines.
//   CHAOS_SEED    the seed (a fixed one)
//   CHAOS_ROUNDS  how many rounds to draw (20)
//   CHAOS_STEPS   rounds to play instead: a JSON array, or the path of a file with one
// To keep a sequence that found a fault, pass it to `playRounds` in a scenario like this one.
import { afterAll, beforeAll, describe, test } from "vitest";
import { chosenRounds } from "./chaos/options";
import { playRounds } from "./chaos/play";
import { startGame } from "./chaos/round";
import { MACHINES } from "./chaos/steps";
import { startLab } from "./harness/lab";

const { origin, rounds } = chosenRounds(process.env);

describe("a cluster whose edits meet faults", () => {
  let lab, game;

  beforeAll(async () => {
    lab = await startLab("chaos", MACHINES, [], { smallDisks: true });
    game = await startGame(lab);
  });
  afterAll(() => lab?.down());

  // Each run and each wait in a round has a limit of its own.
  test(`is whole after one more \`up\`, in each round of ${origin}`, { timeout: 0 }, () =>
    playRounds(game, rounds, origin),
  );
});

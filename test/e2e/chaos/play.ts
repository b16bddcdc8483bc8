// Plays rounds in turn, and tells enough to play them again.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { type Game, playRound } from "./round";
import type { Round } from "./steps";

function failureReport(game: Game, origin: string, played: Round[]): string {
  const tails = game.printed.map((output, index) => `The end of the round's run ${index + 1}:\n${output.slice(-5000)}`);
  return [
    `The rounds came from ${origin}. To play them again:`,
    `CHAOS_STEPS='${JSON.stringify(played)}'`,
    ...tails,
  ].join("\n");
}

/** Stops at the first round that fails. What it prints is also in chaos.log in the lab's folder. */
export async function playRounds(game: Game, rounds: Round[], origin: string) {
  const say = (text: string) => {
    console.log(text);
    appendFileSync(join(game.lab.folder, "chaos.log"), `${text}\n`);
  };
  say(`Playing ${rounds.length} rounds from ${origin}`);
  for (const [index, round] of rounds.entries()) {
    const started = Date.now();
    const verdict = (word: string) => `Round ${index + 1} ${word} after ${Math.round((Date.now() - started) / 1000)} s`;
    say(JSON.stringify(round));
    try {
      const details = await playRound(game, round);
      say(`${verdict("passed")}: ${JSON.stringify(details)}`);
    } catch (error) {
      say(`${verdict("FAILED")}: ${error.message}\n${failureReport(game, origin, rounds.slice(0, index + 1))}`);
      throw error;
    }
  }
}

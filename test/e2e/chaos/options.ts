// Which rounds to play, from the environment.
import { readFileSync } from "node:fs";
import { planRounds } from "./plan";
import { FIRST_LAYOUT, layoutAfter, type Round } from "./steps";

/** Its first twenty rounds have every kind of edit and of fault. */
const DEFAULT_SEED = 2;

function wholeNumber(env, name: string, otherwise: number): number {
  if (!env[name]) return otherwise;
  if (!/^\d+$/.test(env[name])) throw new Error(`${name} is "${env[name]}". Give a whole number.`);
  return Number(env[name]);
}

/** `origin` says where the rounds came from, as the variables that give them again. */
export function chosenRounds(env): { origin: string; rounds: Round[] } {
  const steps = env.CHAOS_STEPS?.trim();
  if (steps) {
    const rounds: Round[] = JSON.parse(steps.startsWith("[") ? steps : readFileSync(steps, "utf8"));
    // An edit that does not fit throws here, before any machine boots.
    rounds.reduce(layoutAfter, FIRST_LAYOUT);
    return { origin: "CHAOS_STEPS", rounds };
  }
  const [seed, count] = [wholeNumber(env, "CHAOS_SEED", DEFAULT_SEED), wholeNumber(env, "CHAOS_ROUNDS", 20)];
  return { origin: `CHAOS_SEED=${seed} CHAOS_ROUNDS=${count}`, rounds: planRounds(seed, count) };
}

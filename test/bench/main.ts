// npm run bench. docs/performance.md has the method and the figures.
import { InvalidArgumentError, Option, program } from "commander";
import { median, say } from "./measure";
import { realRound } from "./real";
import { largestRound, simulatedRound } from "./simulated";

const PARTS = { real: realRound, simulated: simulatedRound, largest: largestRound };

/** Each key's target, and how it comes from the medians. */
const FIGURES = {
  create: [0.9, (m) => m.create / m.createByHand],
  addWorker: [1.2, (m) => m.addWorker / (m.addWorkerByHand + m.noChange)],
  noChange: [1.5, (m) => m.noChange / m.empty],
  noChange100: [3, (m) => m.noChange100 / m.empty100],
  growth: [8, (m) => m.create100 / m.create10],
  stateKiBPerNode: [20, (m) => m.stateKiB100 / 100],
  programMiB: [400, (m) => m.programMiB100],
};

const rounded = (value) => Math.round(value * 100) / 100;

async function bench({ json, rounds, parts }) {
  // The harness says on stdout which plugin it runs.
  const print = console.log;
  console.log = say;
  const samples = {};
  for (let round = 1; round <= rounds; round++) {
    for (const part of parts) {
      say(`round ${round} of ${rounds}: ${part}`);
      for (const [key, values] of Object.entries(await PARTS[part]()))
        samples[key] = (samples[key] ?? []).concat(values);
    }
  }
  const medians = Object.fromEntries(Object.entries(samples).map(([key, values]) => [key, rounded(median(values))]));
  const rows = Object.entries(FIGURES)
    .map(([key, [target, figure]]) => ({ key, figure: rounded(figure(medians)), target }))
    .filter(({ figure }) => !Number.isNaN(figure));
  console.log = print;
  if (json) {
    console.log(JSON.stringify({ ...Object.fromEntries(rows.map(({ key, figure }) => [key, figure])), medians }));
  } else {
    console.table(medians);
    const verdicts = rows.map(({ key, ...row }) => [key, { ...row, met: row.figure <= row.target }]);
    if (verdicts.length > 0) console.table(Object.fromEntries(verdicts));
  }
}

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

program
  .name("npm run bench --")
  .option("--json", "print one JSON object")
  .option("--rounds <count>", "how often to measure", count, 3)
  .addOption(
    new Option("--parts <names...>", "what to measure").choices(Object.keys(PARTS)).default(["real", "simulated"]),
  )
  .action(bench)
  .parseAsync();

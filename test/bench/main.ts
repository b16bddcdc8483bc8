// npm run bench. docs/performance.md has the method and the figures.
import { InvalidArgumentError, Option, program } from "commander";
import { median, say } from "./measure";
import { realRound } from "./real";
import { largestRound, simulatedRound } from "./simulated";
import { upgradeRound } from "./upgrade";

const PARTS = { real: realRound, upgrade: upgradeRound, simulated: simulatedRound, largest: largestRound };

/** Each key's target, and how it comes from the medians. */
const FIGURES = {
  create: [0.55, (m) => m.create / m.createByHand],
  addWorker: [0.8, (m) => m.addWorker / (m.addWorkerByHand + m.noChange)],
  upgrade: [0.7, (m) => m.upgrade / m.upgradeByHand],
  upgradeFailedRequests: [0, (m) => m.failedRequests],
  noChange: [1.4, (m) => m.noChange / m.empty],
  noChange100: [2.5, (m) => m.noChange100 / m.empty100],
  growth: [4, (m) => m.create100 / m.create10],
  stateKiBPerNode: [20, (m) => m.stateKiB100 / 100],
  programMiB: [400, (m) => m.programMiB100],
};

const rounded = (value) => Math.round(value * 100) / 100;
const range = (values) => [Math.min(...values), Math.max(...values)].map(rounded);

/** For each key, `sum` of all its samples in these rounds. */
function summed(rounds, sum) {
  const samplesOf = (key) => rounds.flatMap((round) => round[key]);
  return Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, sum(samplesOf(key))]));
}

const mediansOf = (rounds) => summed(rounds, (values) => rounded(median(values)));

async function measure(count, parts) {
  const rounds = [];
  for (let round = 1; round <= count; round++) {
    const samples = {};
    for (const part of parts) {
      say(`round ${round} of ${count}: ${part}`);
      Object.assign(samples, await PARTS[part]());
    }
    rounds.push(samples);
  }
  return rounds;
}

async function bench({ json, rounds: count, parts }) {
  // The harness says on stdout which plugin it runs.
  const print = console.log;
  console.log = say;
  const rounds = await measure(count, parts);
  console.log = print;

  const [medians, ranges] = [mediansOf(rounds), summed(rounds, range)];
  const rows = Object.entries(FIGURES)
    .map(([key, [target, figureOf]]) => {
      const spread = range(rounds.map((round) => figureOf(mediansOf([round]))));
      return { key, figure: rounded(figureOf(medians)), spread, target };
    })
    .filter(({ figure }) => !Number.isNaN(figure));
  const byKey = (pick) => Object.fromEntries(rows.map((row) => [row.key, pick(row)]));
  if (json) {
    const spreads = byKey(({ spread }) => spread);
    console.log(JSON.stringify({ ...byKey(({ figure }) => figure), spreads, medians, ranges }));
  } else {
    console.table(Object.keys(medians).map((key) => ({ key, median: medians[key], range: ranges[key] })));
    if (rows.length > 0)
      console.table(byKey(({ figure, spread, target }) => ({ figure, spread, target, met: figure <= target })));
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
    new Option("--parts <names...>", "what to measure")
      .choices(Object.keys(PARTS))
      .default(["real", "upgrade", "simulated"]),
  )
  .action(bench)
  .parseAsync();

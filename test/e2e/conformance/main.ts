// npm run test:conformance. docs/testing.md has the method and the figure.
import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { program } from "commander";
import { checkout } from "../harness/process";
import { isSerial, startSuite } from "./suite";

/** Results are saved after each batch, so a run that is cut off loses one batch at most. */
const BATCH = { parallel: 90, serial: 10 };

/** Results count only for the build of the package that made the cluster. */
function resultsFolder() {
  const hash = createHash("sha256");
  const entries = readdirSync(join(checkout, "dist"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  for (const file of files.sort()) hash.update(readFileSync(file));
  return `/var/tmp/pulumi-kubeadm-conformance/${hash.digest("hex").slice(0, 12)}`;
}

const inBatches = (names, size) =>
  Array.from({ length: Math.ceil(names.length / size) }, (_, index) => names.slice(index * size, (index + 1) * size));

/** The slow tests wait for minutes, so they share the first batch. */
function batches(names) {
  const isSlow = (name) => Number(name.includes("[Slow]"));
  const parallel = names.filter((name) => !isSerial(name)).sort((a, b) => isSlow(b) - isSlow(a));
  return [...inBatches(parallel, BATCH.parallel), ...inBatches(names.filter(isSerial), BATCH.serial)];
}

async function conformance({ fresh }) {
  const folder = resultsFolder();
  const file = join(folder, "results.jsonl");
  if (fresh) rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const results = readFileSync(file, { encoding: "utf8", flag: "a+" })
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const attempts = (name) => results.filter((result) => result.name === name);
  const hasPassed = (name) => attempts(name).some(({ passed }) => passed);

  const suite = await startSuite("suite");
  try {
    await suite.up();
    const names = await suite.names();
    const left = names.filter((name) => !hasPassed(name));
    console.log(`${left.length} of ${names.length} tests are to run. Results and logs are in ${folder}.`);
    for (const batch of batches(left)) {
      const ran = await suite.run(batch, join(folder, new Date().toISOString()));
      appendFileSync(file, ran.map((result) => `${JSON.stringify(result)}\n`).join(""));
      results.push(...ran);
      console.log(`${ran.filter(({ passed }) => passed).length} of a batch of ${batch.length} passed.`);
    }
    const failed = names.filter((name) => !hasPassed(name));
    for (const name of names.filter((one) => hasPassed(one) && attempts(one).length > 1))
      console.log(`Passed at attempt ${attempts(name).length}: ${name}`);
    for (const name of failed) console.log(`Failed: ${name}\n  ${attempts(name).at(-1).failure.slice(0, 500)}`);
    console.log(`${names.length - failed.length} of ${names.length} passed.`);
    if (failed.length > 0 || names.length === 0) process.exitCode = 1;
  } finally {
    await suite.lab.down();
  }
}

program
  .name("npm run test:conformance --")
  .description("Runs each of Kubernetes' conformance tests that this build of the package has not passed yet.")
  .option("--fresh", "forget the earlier results")
  .action(conformance)
  .parseAsync();

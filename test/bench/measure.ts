import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createStack } from "../e2e/harness/stack";

export const say = (line) => console.error(`bench: ${line}`);

export async function seconds(what, work) {
  const start = performance.now();
  await work();
  const taken = (performance.now() - start) / 1000;
  say(`${what}: ${taken.toFixed(1)} s`);
  return taken;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** A stack of a project with Pulumi's default settings, whose `run` is a whole `pulumi up`, preview included. */
export async function benchStack(lab, name) {
  const stack = await createStack(lab, name);
  writeFileSync(join(stack.cwd, "Pulumi.yaml"), "name: lab\nruntime: nodejs\n");
  return Object.assign(stack, { run: () => stack.pulumi("up", "--yes") });
}

/** Times a run that must change nothing and dial nothing, and one of an empty program. `logins` counts SSH logins. */
export async function noChange(lab, stack, logins) {
  const empty = await benchStack(lab, `empty-${Date.now()}`);
  writeFileSync(join(empty.cwd, "index.js"), 'require("@pulumi/pulumi");\n');
  await empty.run();
  const before = await logins();
  const times = { ours: [], empty: [] };
  for (let turn = 0; turn < 5; turn++) {
    times.empty.push(await seconds("an empty program", empty.run));
    times.ours.push(
      await seconds("no change", async () => {
        const printed = await stack.run();
        if (/ (created|updated|deleted) \(/.test(printed)) throw new Error(`The run changed something:\n${printed}`);
      }),
    );
  }
  if ((await logins()) !== before) throw new Error("A run with no change logged in to a machine.");
  return times;
}

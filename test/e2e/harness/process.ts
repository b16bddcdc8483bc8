import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const checkout = resolve(__dirname, "../../..");
export const CLI = resolve(checkout, "dist/cli.js");

/** Starts a program. `done` gives its status and output; `output` is both streams as they came. */
export function start(command, args, { input = "", ...options } = {}) {
  const child = spawn(command, args, options);
  const seen = { stdout: "", output: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => {
    seen.stdout += text;
  });
  for (const stream of [child.stdout, child.stderr.setEncoding("utf8")]) {
    stream.on("data", (text) => {
      seen.output += text;
      if (options.log) appendFileSync(options.log, text);
    });
  }
  child.stdin.on("error", () => {}).end(input);
  const done = new Promise((resolve, reject) =>
    child.on("error", reject).on("close", (status) => resolve({ ...seen, status })),
  );
  return { child, seen, done };
}

/** The result of a started program, which must succeed. */
export async function succeeded({ child, done }) {
  const result = await done;
  if (result.status !== 0)
    throw new Error(
      `${child.spawnargs.slice(1).join(" ").slice(0, 300)} ended with ${result.status}:\n${result.output.slice(-6000)}`,
    );
  return result;
}

/** Repeats an attempt until it does not throw. */
export async function eventually(seconds, attempt) {
  const end = Date.now() + seconds * 1000;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > end) throw error;
      await sleep(1000);
    }
  }
}

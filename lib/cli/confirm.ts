import { createInterface } from "node:readline/promises";

/** Asks on the terminal, unless --yes has answered. */
export async function confirm(question: string, { yes }: { yes?: boolean }): Promise<boolean> {
  if (yes) return true;
  if (!process.stdin.isTTY)
    throw new Error("Nothing was changed: there is no terminal to ask on. Pass --yes to go on.");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const answer = await Promise.race([closed, terminal.question(`${question} [y/N] `)]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

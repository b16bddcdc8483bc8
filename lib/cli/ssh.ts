// `pulumi-kubeadm ssh`: a shell or a command on a node, with the stack's login and bastion.

import type { Command } from "commander";
import { attachOverSsh } from "../ssh/attach";
import { exitOnSignals } from "../ssh/client";
import { didYouMean, quoted } from "../validation/problems";
import type { StackComponent, StackMachine, StackOptions } from "./stack";
import { addStackChoice, readStack } from "./stack";

/** `wanted` is NODE, or COMPONENT/NODE where two clusters have a node of that name. */
export function machineNamed(components: StackComponent[], wanted: string): StackMachine {
  const all = components.flatMap(({ name, machines }) =>
    machines.map((machine) => ({ machine, path: `${name}/${machine.name}` })),
  );
  const [found, ...others] = all.filter(({ machine, path }) => wanted === machine.name || wanted === path);
  if (!found)
    throw new Error(
      `The stack has no node ${quoted(wanted)}${didYouMean(
        wanted,
        all.map(({ machine }) => machine.name),
      )}`,
    );
  if (others.length === 0) return found.machine;
  throw new Error(
    `Several nodes are called ${wanted}. Name one of ${[found, ...others].map(({ path }) => path).join(", ")}.`,
  );
}

async function ssh(node: string, words: string[], options: StackOptions & { tty?: boolean }): Promise<void> {
  const machine = machineNamed(await readStack(options), node);
  exitOnSignals();
  const command = (words[0] === "--" ? words.slice(1) : words).join(" ");
  const ending = await attachOverSsh(machine, command, options.tty ?? (command === "" && process.stdin.isTTY === true));
  if (ending.trouble) console.error(`error: ${machine.name} (${machine.host}): ${ending.trouble.reason}`);
  process.exitCode = ending.status;
}

export function register(program: Command): void {
  // Options after the node's name belong to the remote command.
  addStackChoice(program.enablePositionalOptions().command("ssh"))
    .description("open a shell on a node, or run a command there; exits with its status, or 255 if the login fails")
    .argument("<node>", "the node's name, or COMPONENT/NODE")
    .argument("[command...]", "as for ssh, these words are joined and given to the login shell")
    .option("-t, --tty", "give the command a terminal")
    .passThroughOptions()
    .action(ssh);
}

// `pulumi-kubeadm defragment`: gives etcd its unused space back, one member at a time.

import type { Command } from "commander";
import { exitOnSignals } from "../ssh/client";
import { performStep } from "./on-machine";
import { DEFRAGMENT } from "./programs";
import { sizeText } from "./sizes";
import { addClusterOption, controlPlaneOf, readStack, type StackOptions } from "./stack";

async function defragment(options: StackOptions): Promise<void> {
  const { clusterId, machines } = controlPlaneOf(await readStack(options), options);
  exitOnSignals();
  const online = machines.filter(({ offline }) => !offline);
  const members: { node: string; bytesBefore: number; bytesAfter: number }[] = [];
  for (const machine of online) {
    const { before, after } = await performStep(machine, DEFRAGMENT, { clusterId, isLast: machine === online.at(-1) });
    members.push({ node: machine.name, bytesBefore: before, bytesAfter: after });
  }
  const lines = members.map((one) => `${one.node}: from ${sizeText(one.bytesBefore)} to ${sizeText(one.bytesAfter)}`);
  console.log(options.json ? JSON.stringify({ version: 1, members }, null, 2) : lines.join("\n"));
}

export function register(program: Command): void {
  addClusterOption(program.command("defragment"))
    .description("shrink etcd's file on each member in turn, and let a full etcd take writes again")
    .action(defragment);
}

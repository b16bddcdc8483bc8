#!/usr/bin/env node
// The companion command. It exits with 0 on success, 1 on failure, and 2 if the command line is wrong.
import { Command, CommanderError } from "commander";
import { register as registerArtifacts } from "./artifacts";
import { register as registerBackup } from "./backup";
import { register as registerCheckIngress } from "./check-ingress";
import { register as registerCheckUpgrade } from "./check-upgrade";
import { register as registerDefragment } from "./defragment";
import { register as registerImport } from "./import/command";
import { register as registerKubeconfig } from "./kubeconfig";
import { register as registerMachines } from "./machines";
import { register as registerReset } from "./reset";
import { register as registerRestore } from "./restore";
import { register as registerSsh } from "./ssh";
import { register as registerStatus } from "./status";
import { register as registerSupportBundle } from "./support-bundle";

const { version } = require("../../package.json") as { version: string };

const program = new Command("pulumi-kubeadm")
  .description("The companion command of the pulumi-kubeadm components")
  .version(version)
  .showHelpAfterError("Add --help for the usage.")
  .exitOverride();

for (const register of [
  registerStatus,
  registerCheckUpgrade,
  registerCheckIngress,
  registerSsh,
  registerKubeconfig,
  registerSupportBundle,
  registerBackup,
  registerRestore,
  registerDefragment,
  registerReset,
  registerArtifacts,
  registerMachines,
  registerImport,
])
  register(program);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    // Commander has printed its own message. One that a command raised keeps the command's status.
    process.exitCode = error.exitCode === 0 || error.code === "commander.error" ? error.exitCode : 2;
    return;
  }
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
});

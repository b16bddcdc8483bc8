// `pulumi-kubeadm restore`: starts one control-plane node from a backup, and clears the others for `pulumi up` to join.

import type { Command } from "commander";
import * as semver from "semver";
import { filesOf, readKeyring } from "../cluster/keys/keyring";
import { forOlderBackup } from "../cluster/keys/phases";
import type { PrepareRequest } from "../cluster/records/prepare-request";
import { perform } from "../cluster/shell/perform";
import { prepareInput } from "../cluster/steps/prepare/program";
import { resetCommand } from "../ssh/address";
import { exitOnSignals } from "../ssh/client";
import { onEach } from "../ssh/parallel";
import { type Archive, checkArchive, keyringInArchive } from "./archive";
import { confirm } from "./confirm";
import type { Reply } from "./on-machine";
import { ask, performStep } from "./on-machine";
import type { LookReport } from "./programs";
import { LEARN_API_SERVER, LOOK, RECEIVE_ARCHIVE, RESTORE, STAND_DOWN, UNPACK } from "./programs";
import { acceptNewKeys, rememberNewKeys, withNewKey } from "./reimaged";
import { listBucket, type SourceOptions, sourceOf } from "./restore-source";
import { addClusterOption, controlPlaneOf, readStack, type StackMachine, type StackOptions } from "./stack";

export interface Seen extends StackMachine {
  /** Absent for an offline machine. */
  answer?: Reply<LookReport>;
}

export interface RestorePlan {
  seed: StackMachine;
  /** The seed is blank, and gets the programs first. */
  prepare: boolean;
  /** Those that run, or once ran, a control plane. The seed may be one. */
  standDown: StackMachine[];
  away: StackMachine[];
}

const reportOf = ({ answer }: Seen): LookReport | undefined => (answer?.kind === "done" ? answer.report : undefined);
const stateOf = (machine: Seen): string | undefined => reportOf(machine)?.state;

function requireVersion(name: string, report: LookReport | undefined, archive: Archive): void {
  const version = report?.version;
  if (version && semver.minor(version) < semver.minor(archive.version)) {
    throw new Error(
      `The backup is from Kubernetes ${archive.version}, and ${name} has the older ${version}. Nothing was changed.`,
    );
  }
}

/** Throws where a restore could harm another cluster, or could not be finished. */
export function planRestore(machines: Seen[], archive: Archive): RestorePlan {
  for (const machine of machines) {
    const { name, host, answer } = machine;
    const refuse = (why: string): Error => new Error(`${name} (${host}): ${why}. Nothing was changed.`);
    if (answer && answer.kind !== "done" && answer.kind !== "unreachable") throw refuse(answer.reason);
    const cluster = reportOf(machine)?.cluster;
    if (cluster && cluster !== archive.cluster) throw refuse("it is a node of another cluster");
    if (stateOf(machine) === "adopting") throw refuse("it has not been adopted yet");
    requireVersion(name, reportOf(machine), archive);
  }
  const prepared = machines.filter((machine) => (stateOf(machine) ?? "unprepared") !== "unprepared");
  const seed = prepared[0] ?? machines.find((machine) => stateOf(machine) && machine.prepare);
  if (!seed) {
    throw new Error(
      "No control-plane machine of the stack can be reached. List the new machines in the program and run pulumi up, which prepares them and stops. Then restore.",
    );
  }
  return {
    seed,
    prepare: prepared.length === 0,
    standDown: prepared.filter((machine) => stateOf(machine) !== "blank"),
    away: machines.filter((machine) => !stateOf(machine)),
  };
}

function describe({ seed, standDown, away }: RestorePlan, file: string, archive: Archive): string[] {
  const names = standDown.map(({ name }) => name).join(", ");
  return [
    `The cluster goes back to ${file} (Kubernetes ${archive.version}). All that was stored since is lost from it, and credentials that were revoked since work again.`,
    ...(names ? [`On ${names}, the control plane and all pods stop, and etcd's data is moved aside and kept.`] : []),
    `${seed.name} (${seed.host}) starts from the backup as the only member. Pods on workers keep running.`,
    ...away.map(
      (machine) =>
        `${machine.name} (${machine.host}) is away and keeps the old data. Take it out of nodes, and before it runs beside the cluster again: ${resetCommand(machine)}`,
    ),
  ];
}

interface Options extends StackOptions, SourceOptions {
  list?: boolean;
  yes?: boolean;
}

function lookAt(machines: StackMachine[]): Promise<Seen[]> {
  return onEach(machines, async (one) => ({ ...one, answer: one.offline ? undefined : await ask(one, LOOK) }));
}

/** A bucket that is down must not keep a file from being restored. */
function prepareForRestore(seed: StackMachine, request: PrepareRequest): Promise<string> {
  const { plan } = request;
  const args = { ...plan.args, ignorePreflightErrors: [...(plan.args.ignorePreflightErrors ?? []), "Bucket"] };
  return perform(seed, { stdin: prepareInput({ ...request, plan: { ...plan, args } }) }, console.error);
}

const KEYS_STAY =
  "The backup is from before a change of keys. The cluster keeps its present keys, and not the backup's.";

async function restore(given: string | undefined, options: Options, command: Command): Promise<void> {
  if ([given, options.fromBucket, options.list].filter((one) => one !== undefined).length !== 1) {
    command.error("error: give a backup's file, or --from-bucket, or --list", { exitCode: 2 });
  }
  const components = await readStack(options);
  const plane = controlPlaneOf(components, options);
  if (options.list) return listBucket(plane, options);
  exitOnSignals();
  const { name, clusterId, machines, keyring } = plane;
  const { title, path: file } = await sourceOf(plane, given, options);
  const archive = checkArchive(file);
  if (archive.cluster !== clusterId) {
    throw new Error(
      `${title} is a backup of another cluster (${archive.cluster}) than "${name}" (${clusterId}). Nothing was changed.`,
    );
  }
  let seen = await lookAt(machines);
  const newKeys = await acceptNewKeys(
    seen.filter(({ answer }) => answer?.kind === "host-key"),
    options,
  );
  if (newKeys.size > 0) seen = await lookAt(machines.map((machine) => withNewKey(machine, newKeys.get(machine.name))));
  const plan = planRestore(seen, archive);
  const { seed } = plan;
  // The members are ahead of the state after a rotation that failed, and where the state is an older copy.
  const onMembers = seen.map((machine) => readKeyring(reportOf(machine)?.pki ?? {}));
  const presentKeys = forOlderBackup([...(keyring ? [keyring] : []), ...onMembers], keyringInArchive(file));
  console.error([...describe(plan, title, archive), ...(presentKeys ? [KEYS_STAY] : [])].join("\n"));
  if (!(await confirm("Restore?", options))) throw new Error("Nothing was changed.");

  await rememberNewKeys(plane, newKeys, options);
  if (plan.prepare && seed.prepare) await prepareForRestore(seed, seed.prepare);
  const look = await performStep(seed, LOOK, undefined);
  requireVersion(seed.name, look, archive);
  console.error(`${seed.name}: receiving the backup`);
  await perform(seed, { command: RECEIVE_ARCHIVE, files: { stdin: file } }, console.error);
  await performStep(seed, UNPACK, undefined);
  const kept = await onEach(plan.standDown, async (machine) => ({
    node: machine.name,
    folder: (await performStep(machine, STAND_DOWN, undefined)).kept,
  }));
  await performStep(seed, RESTORE, { files: presentKeys ? filesOf(presentKeys) : {} });

  const workers = components.flatMap(({ role, machines }) => (role === "worker" ? machines : []));
  await onEach(
    workers.filter(({ offline }) => !offline),
    (worker) =>
      performStep(worker, LEARN_API_SERVER, { clusterId, address: look.address }).catch((error: Error) =>
        console.error(`warning: ${error.message}. It learns of ${seed.name} in the next pulumi up.`),
      ),
  );
  const replaced = kept.filter(({ folder }) => folder);
  const lines = [
    ...replaced.map(({ node, folder }) => `${node}: its old data is in ${folder}`),
    `Restored on ${seed.name}. Now set reconcile to any new text on every ControlPlane and WorkerPool of the cluster, and run pulumi up.`,
  ];
  console.log(options.json ? JSON.stringify({ version: 1, node: seed.name, replaced }, null, 2) : lines.join("\n"));
}

export function register(program: Command): void {
  addClusterOption(program.command("restore"))
    .description("bring the control plane back from a backup; then set reconcile to any new text and run pulumi up")
    .argument("[file]", "an archive from `backup` or etcdBackup, encrypted or not")
    .option("--list", "list the backups in the bucket of etcdBackup.s3, and restore nothing")
    .option("--from-bucket <name>", 'restore one that --list names, or "latest"')
    .option("--identity <file>", "the age key that opens it (default: the stack's etcdBackup.ageKey)")
    .option("-y, --yes", "restore without asking")
    .action(restore);
}

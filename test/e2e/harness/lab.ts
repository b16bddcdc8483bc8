import { join } from "node:path";
import { checkout, start, succeeded } from "./process";

/**
 * Boots blank machines in a lab named for the scenario, and returns what `lab up` prints with the lab's commands.
 * A machine is "NAME" or "NAME:KIND", and `parts` are the optional parts to build: docs/lab.md lists both.
 * With LAB_KEEP set, `down` leaves the lab up. `pulumi` is a version of the CLI other than the usual one.
 * With `smallDisks`, each machine has a disk of its own in memory, which `fill` needs. With `ipv6`, each has an
 * address of that family too.
 */
export async function startLab(
  name,
  machines,
  parts = [],
  { smallDisks = false, pulumi = undefined, ipv6 = false } = {},
) {
  const env = { ...process.env, LAB_NAME: name, LAB_PARTS: parts.join(" "), INIT_CWD: checkout, NO_COLOR: "1" };
  if (smallDisks) env.LAB_SMALL_DISKS = "1";
  if (ipv6) env.LAB_IPV6 = "1";
  if (pulumi) env.LAB_PULUMI = pulumi;
  const begin = (args, { cwd = checkout, ...options } = {}) =>
    start(join(checkout, "test/lab/lab.sh"), args, { ...options, env: { ...env, INIT_CWD: cwd, ...options.env } });
  const command = async (args, options = {}) => (await succeeded(begin(args, options))).stdout.trim();

  await command(["down"]);
  const described = JSON.parse(await command(["up", ...machines]));
  const plugin = await command(["run", "sh", "-c", "command -v pulumi-resource-command"]);
  console.log(
    `Scenario ${name} runs on ${plugin.includes("stand-in") ? "the stand-in for the" : "the real"} command plugin.`,
  );
  return {
    ...described,
    /** Holds ca.crt, ca.key, hosts, and id (the SSH key). */
    folder: await command(["run", "printenv", "LAB_FOLDER"]),
    /** Runs a line of shell as root on a machine, without SSH, and returns its stdout. */
    ssh: (machine, script, options = {}) => command(["ssh", machine, script], options),
    /** Runs a program in the lab's network and returns its stdout. */
    run: (args, options = {}) => command(["run", ...args], options),
    /** Starts one there. `down` ends it. */
    spawn: (args, options = {}) => begin(["run", ...args], options),
    /** Boots one more. */
    boot: async (machine, options = {}) => JSON.parse(await command(["up", machine], options)),
    stop: (machine) => command(["stop", machine]),
    start: (machine) => command(["start", machine]),
    reimage: (machine) => command(["reimage", machine]),
    /** Pulls out a machine's network cable. `mend` returns once its sshd can be reached again. */
    cut: (machine) => command(["cut", machine]),
    mend: (machine) => command(["mend", machine]),
    /** Stops all of a machine's processes. Connections to it open, and get no answer. */
    freeze: (machine) => command(["freeze", machine]),
    thaw: (machine) => command(["thaw", machine]),
    /** Leaves a machine's disk with no free block. /var/lib/containerd and /run are not on it. */
    fill: (machine) => command(["fill", machine]),
    free: (machine) => command(["free", machine]),
    down: () => (process.env.LAB_KEEP ? undefined : command(["down"])),
    /** `nodes` for machines that are named as their Nodes. */
    nodes: (...names) => Object.fromEntries(names.map((node) => [node, { host: described.hosts[node] }])),
  };
}

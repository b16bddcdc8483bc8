// The engine and the package alone, on machines that answer at once.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { MAX_NODES } from "../../lib/cluster/validate/shape";
import { startLab } from "../e2e/harness/lab";
import { checkout, eventually } from "../e2e/harness/process";
import { benchStack, noChange, seconds } from "./measure";

const PORT = 2200;

/** These machines need none of the lab's waivers. */
function program({ kubeadm, lab }, { ssh, members, workers, podSubnet, site: { registry, ...more } = {} }) {
  process.on("exit", () => require("node:fs").appendFileSync("peaks", `${process.resourceUsage().maxRSS}\n`));
  const registries = registry && [new kubeadm.PrivateRegistry("team", registry).registry];
  const site = { ssh, registries, ...more };
  const plane = new kubeadm.ControlPlane("main", { ...site, version: lab.versions[0], podSubnet, nodes: members });
  return {
    plane,
    pools: { general: new kubeadm.WorkerPool("general", { ...site, cluster: plane.cluster, nodes: workers }) },
  };
}

/** What a real program has beyond the plainest: an RSA key of 4096 bits, a CA, a registry and 5 KB of `files`. */
function realSettings(lab, ssh) {
  const key = generateKeyPairSync("rsa", { modulusLength: 4096 }).privateKey;
  const content = readFileSync(join(checkout, "LICENSE"), "utf8").slice(0, 5000);
  return {
    ssh: { ...ssh, privateKey: key.export({ type: "pkcs1", format: "pem" }) },
    trustedCAs: lab.site.trustedCAs,
    registry: { host: "registry.example.com", basic: { username: "robot", password: randomUUID() } },
    files: { "/etc/motd": { content } },
  };
}

function nodes(prefix, count, block) {
  const entry = (_, index) => [
    `${prefix}-${String(index + 1).padStart(3, "0")}`,
    { host: `10.78.${block + Math.floor(index / 250)}.${(index % 250) + 1}` },
  ];
  return Object.fromEntries(Array.from({ length: count }, entry));
}

/** Every address in 10.78.0.0/16 is a machine. `create(workers)` makes a cluster of those and three members. */
export async function simulatedSite() {
  const lab = await startLab("simulated", []);
  await lab.run(["ip", "route", "add", "local", "10.78.0.0/16", "dev", "lo"]);
  const { seen } = lab.spawn(["node", join(__dirname, "machines.cjs"), lab.folder, `${PORT}`]);
  await eventually(30, () => seen.stdout.match(/^listening/)[0]);
  const ssh = { ...lab.site.ssh, port: PORT };

  async function create(workers, more = {}) {
    const stack = await benchStack(lab, `s${Date.now().toString(36)}`);
    stack.write({ ssh, members: nodes("cp", 3, 0), workers: nodes("worker", workers, 1), ...more }, program);
    const first = await seconds(`the first up of 3 + ${workers} simulated machines`, stack.run);
    const idle = () => noChange(lab, stack, () => seen.stdout.length);
    const peakMiB = () => Math.max(...readFileSync(join(stack.cwd, "peaks"), "utf8").split("\n")) / 1024;
    return { first, idle, peakMiB, stateKiB: statSync(stack.stateFile).size / 1024 };
  }
  /** Each step that a machine has been asked for, as "STEP NODE". */
  const steps = () => seen.stdout.trim().split("\n");
  return { lab, ssh, create, steps };
}

/** One round's samples. */
export async function simulatedRound() {
  const site = await simulatedSite();
  try {
    const small = await site.create(7);
    const large = await site.create(97);
    const { ours, empty } = await large.idle();
    const real = await site.create(97, { site: realSettings(site.lab, site.ssh) });
    return {
      create10: small.first,
      create100: large.first,
      noChange100: ours,
      empty100: empty,
      plainStateKiB100: large.stateKiB,
      stateKiB100: real.stateKiB,
      programMiB100: Math.max(large.peakMiB(), real.peakMiB()),
    };
  } finally {
    await site.lab.down();
  }
}

/** One pool at the limit of its size. */
export async function largestRound() {
  const site = await simulatedSite();
  try {
    const { first, stateKiB, idle, peakMiB } = await site.create(MAX_NODES, { podSubnet: "10.240.0.0/14" });
    return { create503: first, noChange503: (await idle()).ours, stateKiB503: stateKiB, programMiB503: peakMiB() };
  } finally {
    await site.lab.down();
  }
}

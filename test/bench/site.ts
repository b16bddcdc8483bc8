// What the measurements on real machines share: the machines, a cluster made by hand, and the finish line.
import { join } from "node:path";
import { byHand, KUBECTL } from "../e2e/by-hand/cluster";
import { startLab } from "../e2e/harness/lab";
import { say } from "./measure";

export const MEMBERS = ["cp1", "cp2", "cp3"];
export const WORKERS = ["w1", "w2"];
export const FIRST = [...MEMBERS, ...WORKERS];

const ASK_DNS = `const resolver = new (require("dns").promises.Resolver)({ timeout: 200, tries: 1 });
resolver.setServers(["10.96.0.10"]);
setTimeout(() => { throw new Error("DNS did not answer within 300 s"); }, 300000);
setInterval(() => resolver.resolve4("kubernetes.default.svc.cluster.local").then(() => process.exit(0), () => {}), 200);`;

/** Goes before a command of the host's that is to see the network as this machine does. */
export const inNetworkOf = (machine) => ["nsenter", `--net=/run/netns/kubeadm-lab-bench-${machine}`];

/** The finish line of both sides: these nodes are Ready, and the cluster's DNS answers on the last of them. */
export async function inService(lab, nodes) {
  await lab.ssh("cp1", `${KUBECTL} wait --for=create --for=condition=Ready --timeout=300s node ${nodes.join(" ")}`);
  await lab.run([...inNetworkOf(nodes.at(-1)), "node", "-e", ASK_DNS]);
}

export const atRest = (lab) => lab.ssh("cp1", `${KUBECTL} wait -A --all --for=condition=Ready --timeout=300s pods`);

export async function onBlankMachines(machines, parts, work) {
  const lab = await startLab("bench", machines, parts);
  try {
    return await work(lab);
  } finally {
    await lab.down();
  }
}

/** Runs bash as root on a machine, through SSH as the package must. */
export function overSsh(lab) {
  const options = ["-F/dev/null", "-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null", "-lops"];
  return (machine, input) =>
    lab.run(["ssh", ...options, "-i", join(lab.folder, "id"), lab.hosts[machine], "sudo bash"], { input });
}

/** Makes 3 + 2 nodes with kubeadm alone. Nothing waits that need not. Returns the command that joins a worker. */
export async function createByHand(lab) {
  const hand = byHand(lab, overSsh(lab));
  const start = performance.now();
  const mark = (what) => say(`  at ${((performance.now() - start) / 1000).toFixed(0)} s: ${what}`);
  const prepare = async (machine) => {
    await hand.prepareWithAddress(machine);
    await hand.pullImages(machine, { isMember: MEMBERS.includes(machine) });
    mark(`${machine} is prepared`);
  };
  const prepared = Object.fromEntries(FIRST.map((machine) => [machine, prepare(machine)]));
  await prepared.cp1;
  const made = await hand.init("cp1", { controlPlaneEndpoint: `${lab.hosts.cp1}:6443` }, "--upload-certs");
  mark("cp1 has the cluster");
  const joinAs = async (machine, flags = "") => {
    await prepared[machine];
    await hand.join(machine, `${made.join} ${flags}`);
    mark(`${machine} has joined`);
  };
  const asMember = `--control-plane --certificate-key ${made.certificateKey}`;
  await Promise.all([
    joinAs("cp2", asMember).then(() => joinAs("cp3", asMember)),
    ...WORKERS.map((one) => joinAs(one)),
  ]);
  await inService(lab, FIRST);
  return made.join;
}

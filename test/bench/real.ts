// The package against a plain kubeadm script, on real machines.
import { join } from "node:path";
import { byHand, KUBECTL } from "../e2e/by-hand/cluster";
import { sshLogins } from "../e2e/harness/cluster";
import { startLab } from "../e2e/harness/lab";
import { benchStack, noChange, seconds } from "./measure";

const MEMBERS = ["cp1", "cp2", "cp3"];
const WORKERS = ["w1", "w2"];
const FIRST = [...MEMBERS, ...WORKERS];
const ADDED = "w3";

const ASK_DNS = `const resolver = new (require("dns").promises.Resolver)({ timeout: 200, tries: 1 });
resolver.setServers(["10.96.0.10"]);
setTimeout(() => { throw new Error("DNS did not answer within 300 s"); }, 300000);
setInterval(() => resolver.resolve4("kubernetes.default.svc.cluster.local").then(() => process.exit(0), () => {}), 200);`;

/** The finish line of both sides: these nodes are Ready, and the cluster's DNS answers on the last of them. */
async function inService(lab, nodes) {
  await lab.ssh("cp1", `${KUBECTL} wait --for=create --for=condition=Ready --timeout=300s node ${nodes.join(" ")}`);
  await lab.run(["nsenter", `--net=/run/netns/kubeadm-lab-bench-${nodes.at(-1)}`, "node", "-e", ASK_DNS]);
}

const atRest = (lab) => lab.ssh("cp1", `${KUBECTL} wait -A --all --for=condition=Ready --timeout=300s pods`);

async function onBlankMachines(work) {
  const lab = await startLab("bench", [...FIRST, ADDED]);
  try {
    return await work(lab);
  } finally {
    await lab.down();
  }
}

async function baseline(lab) {
  const options = ["-F/dev/null", "-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null", "-lops"];
  const hand = byHand(lab, (machine, input) =>
    lab.run(["ssh", ...options, "-i", join(lab.folder, "id"), lab.hosts[machine], "sudo bash"], { input }),
  );
  let made;
  const createByHand = await seconds("3 + 2 by hand", async () => {
    const prepared = Object.fromEntries(FIRST.map((machine) => [machine, hand.prepare(machine)]));
    await prepared.cp1;
    made = await hand.init("cp1", { controlPlaneEndpoint: `${lab.hosts.cp1}:6443` }, "--upload-certs");
    const joinAs = (machine, flags = "") => prepared[machine].then(() => hand.join(machine, `${made.join} ${flags}`));
    const asMember = `--control-plane --certificate-key ${made.certificateKey}`;
    await Promise.all([
      joinAs("cp2", asMember).then(() => joinAs("cp3", asMember)),
      ...WORKERS.map((one) => joinAs(one)),
    ]);
    await inService(lab, FIRST);
  });
  await atRest(lab);
  const addWorkerByHand = await seconds("one more worker by hand", async () => {
    await hand.prepare(ADDED);
    await hand.join(ADDED, made.join);
    await inService(lab, [ADDED]);
  });
  return { createByHand, addWorkerByHand };
}

async function ours(lab) {
  const stack = await benchStack(lab, "bench");
  const up = async (workers, awaited) => {
    stack.write({
      controlPlane: { nodes: lab.nodes(...MEMBERS) },
      pools: { general: { nodes: lab.nodes(...workers) } },
    });
    await stack.run();
    await inService(lab, awaited);
  };
  const create = await seconds("3 + 2", () => up(WORKERS, FIRST));
  await atRest(lab);
  const logins = async () => String(await Promise.all(FIRST.map((machine) => sshLogins(lab, machine))));
  const idle = await noChange(lab, stack, logins);
  const addWorker = await seconds("one more worker", () => up([...WORKERS, ADDED], [ADDED]));
  return { create, addWorker, noChange: idle.ours, empty: idle.empty };
}

/** One round's samples. */
export async function realRound() {
  return { ...(await onBlankMachines(baseline)), ...(await onBlankMachines(ours)) };
}

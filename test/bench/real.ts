// Making a cluster, adding a worker and a run with no change, against a plain kubeadm script on real machines.
import { byHand } from "../e2e/by-hand/cluster";
import { sshLogins } from "../e2e/harness/cluster";
import { benchStack, noChange, seconds } from "./measure";
import { atRest, createByHand, FIRST, inService, MEMBERS, onBlankMachines, overSsh, WORKERS } from "./site";

const ADDED = "w3";

async function baseline(lab) {
  const hand = byHand(lab, overSsh(lab));
  let join;
  const create = await seconds("3 + 2 by hand", async () => {
    join = await createByHand(lab);
  });
  await atRest(lab);
  const addWorkerByHand = await seconds("one more worker by hand", async () => {
    await hand.prepareWithAddress(ADDED);
    await Promise.all([hand.pullImages(ADDED, { isMember: false }), hand.join(ADDED, join)]);
    await inService(lab, [ADDED]);
  });
  return { createByHand: create, addWorkerByHand };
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
  const machines = [...FIRST, ADDED];
  return { ...(await onBlankMachines(machines, [], baseline)), ...(await onBlankMachines(machines, [], ours)) };
}

// A minor upgrade of 3 + 2 real nodes, against kubeadm's guide, and the requests to the API that fail meanwhile.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { byHand, KUBECTL } from "../e2e/by-hand/cluster";
import { budget, webServer } from "../e2e/harness/cluster";
import { benchStack, say, seconds } from "./measure";
import {
  atRest,
  createByHand,
  FIRST,
  inNetworkOf,
  inService,
  MEMBERS,
  onBlankMachines,
  overSsh,
  WORKERS,
} from "./site";

const SERVICE = "10.96.0.1:443";
const VIRTUAL_IP = "10.77.0.200";

const kubectl = (lab, command, options) => lab.ssh("cp1", `${KUBECTL} ${command}`, options);

/** Each drain of a worker has a pod to move, within a budget. */
async function deployWorkload(lab) {
  const spread = { maxSkew: 1, topologyKey: "kubernetes.io/hostname", whenUnsatisfiable: "ScheduleAnyway" };
  const spec = { topologySpreadConstraints: [{ ...spread, labelSelector: { matchLabels: { app: "web" } } }] };
  const items = [...webServer("web", 2, spec), budget("web", 1)];
  await kubectl(lab, "apply -f -", { input: JSON.stringify({ apiVersion: "v1", kind: "List", items }) });
  await kubectl(lab, "rollout status deployment/web --timeout=300s");
  await atRest(lab);
}

/** The function that it returns stops the client, and gives a line for each of its requests. */
async function startClient(lab, address) {
  const kubeconfig = join(lab.folder, "admin.conf");
  writeFileSync(kubeconfig, await lab.ssh("cp1", "cat /etc/kubernetes/admin.conf"));
  const command = ["node", join(__dirname, "api-client.cjs"), kubeconfig, address];
  const { child, done } = lab.spawn([...inNetworkOf("w1"), ...command]);
  return async () => {
    child.kill();
    const lines = (await done).stdout.trim().split("\n");
    for (const line of lines.filter((one) => one !== "ok").slice(0, 20)) say(`  ${address} failed at ${line}`);
    if (!lines.includes("ok")) throw new Error(`No request to ${address} succeeded.`);
    return lines;
  };
}

/** The clock stops when the nodes, kube-proxy and CoreDNS have the new version and serve. */
async function measure(lab, what, addresses, upgrade) {
  await deployWorkload(lab);
  const clients = [];
  for (const address of addresses) clients.push(await startClient(lab, address));
  const time = await seconds(what, async () => {
    await upgrade();
    await kubectl(lab, `wait node --all --for=jsonpath={.status.nodeInfo.kubeletVersion}=v${lab.versions[1]}`);
    await kubectl(lab, "-n kube-system rollout status daemonset/kube-proxy deployment/coredns --timeout=300s");
    await inService(lab, FIRST);
  });
  const requests = (await Promise.all(clients.map((stop) => stop()))).flat();
  return { time, asked: requests.length, failed: requests.filter((line) => line !== "ok").length };
}

async function baseline(lab) {
  await createByHand(lab);
  const hand = byHand(lab, overSsh(lab));
  const { time, asked, failed } = await measure(lab, "the upgrade by hand", [SERVICE], () =>
    hand.upgrade(lab.versions[1], MEMBERS, WORKERS),
  );
  return { upgradeByHand: time, requestsByHand: asked, failedRequestsByHand: failed };
}

async function ours(lab) {
  const stack = await benchStack(lab, "bench");
  const up = (version) => {
    const controlPlane = { version, nodes: lab.nodes(...MEMBERS), virtualIP: { address: VIRTUAL_IP } };
    return stack.write({ controlPlane, pools: { general: { nodes: lab.nodes(...WORKERS) } } }).run();
  };
  await up(lab.versions[0]);
  const { time, asked, failed } = await measure(lab, "the upgrade", [SERVICE, `${VIRTUAL_IP}:6443`], () =>
    up(lab.versions[1]),
  );
  return { upgrade: time, requests: asked, failedRequests: failed };
}

/** One round's samples. */
export async function upgradeRound() {
  return { ...(await onBlankMachines(FIRST, ["newer"], baseline)), ...(await onBlankMachines(FIRST, ["newer"], ours)) };
}

import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { nodePlan } from "../../lib/cluster/plan/plan";
import { readAnswer } from "../../lib/cluster/shell/answer";
import { packedInput } from "../../lib/cluster/shell/scripts";
import { RUN_STDIN } from "../../lib/cluster/shell/variables";
import { admitProgram } from "../../lib/cluster/steps/admit/program";
import { SETTLE } from "../../lib/cluster/steps/settle/program";
import { MAX_NODES } from "../../lib/cluster/validate/shape";
import { allReady, deploy, onNode, pod, readiness, webServer } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";

const WORKERS = Array.from({ length: 20 }, (_, index) => `w${index + 1}`);
const MANY = Array.from({ length: MAX_NODES }, (_, index) => ({
  name: `many-${index}`,
  address: `10.78.${Math.floor(index / 250)}.${(index % 250) + 1}`,
  id: index.toString(36).padStart(6, "0"),
}));

describe("a cluster of many Node objects", () => {
  let lab, stack;
  const calls = async () => Number(await lab.ssh("cp1", "wc -l </root/calls"));
  const tokens = async () => (await stack.get("secrets", "-A", "-l", "pulumi-kubeadm/token")).items.length;

  /** What a pool's `prepare` steps would have found, had there been machines. */
  function membership(machines, stamp, args = {}) {
    const { cluster } = stack.outputs;
    // No kubelet is there to serve with a certificate, or to run a pod.
    const plan = {
      role: "worker",
      cluster: { ...cluster, signKubeletCertificates: false },
      args: { ...args, ignorePreflightErrors: ["PodNetwork"] },
    };
    const nodes = machines.map(({ name, address, id }) => ({
      plan: nodePlan(plan, name, { host: address }),
      facts: { nonce: id.repeat(5), stamp, nodeIP: address, token: `${id}.0123456789abcdef`, drainDue: false },
    }));
    const names = { title: "the pool", owner: "many", claim: "many", member: { name: "cp1", clusterId: cluster.id } };
    return { ...names, plan, nodes, offline: [], maxUnavailable: 1 };
  }

  async function step(what, program, pool) {
    const input = packedInput(program, "cp1", pool);
    const [start, before] = [Date.now(), await calls()];
    const stdout = await lab.ssh("cp1", RUN_STDIN, { input });
    const made = (await calls()) - before;
    console.log(`${what}: ${Math.round((Date.now() - start) / 1000)} s, ${made} calls of kubectl`);
    expect(made).toBeGreaterThan(0);
    expect(made).toBeLessThan(MAX_NODES / 5);
    return readAnswer(program.answer, stdout);
  }
  const admit = (what, pool) => step(what, admitProgram("worker"), pool);
  const settle = (what, pool) => step(what, SETTLE.worker, pool);

  beforeAll(async () => {
    lab = await startLab("scale", ["cp1"]);
    stack = await createStack(lab);
    const controlPlane = {
      nodes: lab.nodes("cp1"),
      podSubnet: "10.240.0.0/14",
      controllerManager: { extraArgs: [{ name: "node-monitor-grace-period", value: "1h" }] },
    };
    await stack.write({ controlPlane }).up();
    // The timers' calls are left out of the count.
    const counter = `#!/bin/sh\n[ -n "$INVOCATION_ID" ] || echo >>/root/calls\nexec /usr/local/bin/kubectl "$@"\n`;
    await lab.ssh("cp1", "touch /root/calls; cd /usr/local/sbin; cat >kubectl; chmod +x kubectl", { input: counter });
  });
  afterAll(() => lab?.down());

  test(`admits and settles ${MAX_NODES} Node objects on a real API server, with no call for each`, async () => {
    const pool = membership(MANY, "first", {
      labels: { size: "many" },
      taints: [{ key: "many", effect: "NoSchedule" }],
    });
    expect((await admit("admit", pool)).keep).toHaveLength(MAX_NODES);
    expect(await tokens()).toBe(MAX_NODES);

    lab.spawn(["kubectl", "--kubeconfig", join(stack.cwd, "kubeconfig"), "proxy"]);
    await eventually(30, () => lab.run(["curl", "-fsS", "http://127.0.0.1:8001/version"]));
    const listed = MANY.map(({ name, address }) => `${name}=${address}`);
    const script = join(__dirname, "scale/kubelets.mjs");
    const { seen } = lab.spawn(["node", script, "http://127.0.0.1:8001", `v${lab.versions[0]}`, ...listed]);
    await eventually(300, () => expect(seen.output).toContain("registered"));
    await eventually(600, () => stack.kubectl("rollout", "status", "-n", "kube-system", "daemonsets", "--timeout=60s"));

    const { node: nodes } = await settle("settle", pool);
    const available = nodes.filter((node) => node.available === "yes");
    expect([nodes.length, available.length, await tokens()]).toEqual([MAX_NODES, MAX_NODES, 0]);
    const { items } = await stack.get("nodes", "-l", "size=many");
    expect(items.filter(({ spec }) => spec.taints.some(({ key }) => key === "many"))).toHaveLength(MAX_NODES);
    await admit("admit with nothing new", pool);
    await settle("settle with nothing new", pool);
  });

  test("removes them all when other machines have taken their addresses", async () => {
    const successors = MANY.map((one) => ({ ...one, name: `next-${one.id}`, id: `z${one.id.slice(1)}` }));
    await admit("admit, with as many dead", membership(successors, "second"));
    expect(await readiness(stack)).toEqual(allReady("cp1"));
    expect((await admit("admit of none", membership([], "third"))).keep).toEqual([]);
    expect(await tokens()).toBe(0);
  });
});

test(`one member and ${WORKERS.length} real workers make a cluster in one run`, async () => {
  const lab = await startLab("scale", ["cp1", ...WORKERS]);
  onTestFinished(() => lab.down(), 600_000);
  const stack = await createStack(lab);
  // The machines share the host's disk and take 15 GB of it. By default a kubelet wants 15% of the whole free.
  const evictionHard = { "nodefs.available": "1Gi", "imagefs.available": "1Gi" };
  const on = (...names) => ({
    nodes: lab.nodes(...names),
    kubelet: { config: { ...lab.site.kubelet.config, evictionHard } },
  });
  const spec = { controlPlane: on("cp1"), pools: { general: on(...WORKERS) } };
  console.log(/Duration: .*/.exec(await stack.write(spec).up())[0]);
  expect(await readiness(stack)).toEqual(allReady("cp1", ...WORKERS));
  await deploy(stack, ...webServer("web", 1, onNode(WORKERS[0])), pod("client", onNode(WORKERS.at(-1))));
  const request = ["exec", "client", "--", "curl", "-fsS", "-m5", "http://web"];
  expect(await eventually(60, () => stack.kubectl(...request))).toMatch(/^web-/);
});

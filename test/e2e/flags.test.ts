// Only the deletion of a component destroys, and a machine is wiped only once its cluster has let go of it.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, containersOn, deploy, onNode, readiness, traces, webServer } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";

const UP = ["up", "--yes", "--skip-preview"];
const DESTROY = ["destroy", "--yes", "--skip-preview"];

function program({ kubeadm, pulumi, lab }, { spec, otherCluster, moved }) {
  const parent = moved ? new pulumi.ComponentResource("team:index:Cluster", "team") : undefined;
  const plane = new kubeadm.ControlPlane(
    "main",
    { ...lab.site, ...lab.controlPlane, ...spec.controlPlane },
    { parent },
  );
  const other =
    otherCluster && new kubeadm.ControlPlane("other", { ...lab.site, ...lab.controlPlane, ...otherCluster });
  if (spec.pool) {
    const { inOther, ...args } = spec.pool;
    new kubeadm.WorkerPool("general", { ...lab.site, cluster: (inOther ? other : plane).cluster, ...args });
  }
  return { plane };
}

describe("a cluster of one member and one worker", () => {
  let lab, stack, spec;
  const write = (edit = {}, more = {}) => stack.write({ spec: { ...spec, ...edit }, ...more }, program);
  const urns = (flag, ...names) => Promise.all(names.map(async (name) => `${flag}=${await stack.urn(name)}`));
  const reset = async (machine) => {
    const login = ["--user", "ops", "--identity", `${lab.folder}/id`];
    expect(await stack.cli("reset", lab.hosts[machine], "--yes", ...login)).toMatchObject({ status: 0 });
  };

  async function unharmedBy(action) {
    const look = async () => ({
      containers: await containersOn(lab, ["cp1", "w1"]),
      nodes: await lab.ssh(
        "cp1",
        "kubectl --kubeconfig /etc/kubernetes/admin.conf get node cp1 w1 -o 'jsonpath={range .items[*]}{.metadata.uid} {.spec.unschedulable};{end}'",
      ),
    });
    const before = await look();
    await action();
    expect(await look()).toEqual(before);
  }

  beforeAll(async () => {
    lab = await startLab("flags", ["cp1", "w1", "spare"]);
    stack = await createStack(lab);
    spec = { controlPlane: { nodes: lab.nodes("cp1") }, pool: { nodes: lab.nodes("w1") } };
    await write().up();
    await deploy(stack, ...webServer("web", 1, onNode("w1")));
    await stack.kubectl("rollout", "status", "-n", "kube-system", "deployment/coredns");
  });
  afterAll(() => lab?.down());

  const WITH_DELETE = ["main/roster", "general/roster", "general/retire", "general/notice", "main/guard"];

  test.each(["--target-replace", "--replace"])("is unharmed by %s of the steps that have a delete", (flag) =>
    unharmedBy(async () => {
      expect(await stack.up(...(await urns(flag, ...WITH_DELETE)))).toMatch(/main\/roster replaced/);
    }),
  );

  test("is unharmed when the claims and `init` are tainted, and when every child is replaced at once", () =>
    unharmedBy(async () => {
      for (const name of ["main/claim", "general/claim", "main/init"])
        await stack.pulumi("state", "taint", await stack.urn(name), "--yes");
      expect(await stack.up()).toMatch(/main\/claim replaced/);
      expect(await stack.up("--replace=**command:*:Command::**")).toMatch(/general\/retire replaced/);
    }));

  test.each(["main/roster", "general/claim"])("is unharmed by a `destroy` that targets %s and its dependents", (name) =>
    unharmedBy(async () => {
      const printed = await stack.fails([...DESTROY, "--target-dependents", ...(await urns("--target", name))]);
      expect(printed).toContain("were to be deleted without the component itself");
      await stack.up();
    }),
  );

  test("keeps a worker that an older copy of the state takes for another machine", async () => {
    const older = await stack.exportState();
    await write({ pool: { nodes: {} } }).up();
    await write().up();
    await stack.kubectl("rollout", "status", "deployment/web", "--timeout=120s");
    await unharmedBy(async () => {
      await stack.importState(older);
      const printed = await write({ pool: { nodes: lab.nodes("w1", "spare") } }).fails(UP);
      expect(printed).toContain("The state may be an older copy. Nothing was removed");
      spec.pool.reconcile = "1";
      await write().up();
    });
    expect(await traces(lab, "spare")).toBe("");
  });

  test("does not take back a removed worker that boots before it is wiped", async () => {
    await write({ pool: { ...spec.pool, nodes: lab.nodes("w1", "spare") } }).up();
    await lab.stop("spare");
    await eventually(120, async () => expect((await readiness(stack)).spare).toBe("Unknown"));
    expect(await write().up()).toMatch(/spare .* was not wiped: it is unreachable/);
    await lab.start("spare");
    await eventually(90, () => lab.ssh("spare", "journalctl -b -u kubelet | grep -q 'this node was removed'"));
    expect(await readiness(stack)).toEqual(allReady("cp1", "w1"));
    await reset("spare");
  });

  test("leaves a removed worker as it is where that cannot ask the cluster", async () => {
    await write({ pool: { ...spec.pool, nodes: lab.nodes("w1", "spare") } }).up();
    await lab.ssh("spare", "iptables -I OUTPUT -p tcp --dport 6443 -j REJECT --reject-with tcp-reset");
    expect(await write().up()).toMatch(/spare .* was not wiped: it cannot ask its cluster/);
    expect(await lab.ssh("spare", "ls /etc/kubernetes")).toContain("kubelet.conf");
    await lab.reimage("spare");
  });

  test("keeps its worker when the control plane moves without an alias in the run that deletes the pool", () =>
    unharmedBy(async () => {
      const printed = await write({ pool: undefined }, { moved: true }).up();
      expect(printed).toMatch(/w1 .* was not wiped: its cluster still has it/);
      await write().up();
    }));

  test("keeps its worker when the pool is pointed at another cluster, refused, and deleted with that cluster", async () => {
    // The claim of the pool that the last test deleted would spare the worker by itself.
    await write({ pool: { nodes: {} } }).up();
    await write().up();
    await stack.kubectl("rollout", "status", "deployment/web", "--timeout=120s");
    await unharmedBy(async () => {
      const otherCluster = { nodes: { other1: { host: lab.hosts.spare } } };
      await write({}, { otherCluster }).up();
      const pointed = write({ pool: { ...spec.pool, inOther: true } }, { otherCluster });
      expect(await pointed.fails(UP)).toContain("w1: the machine is a member of another cluster");
      expect(await write({ pool: undefined }).up()).toMatch(/w1 .* was not wiped: its cluster still has it/);
    });
    expect(await traces(lab, "spare")).toBe("");
  });

  test("is wiped by `destroy` after all that, also with its API down and a listed node that was never applied", async () => {
    await reset("w1");
    await stack.kubectl("delete", "node", "w1");
    await write().up();
    await stack.up(...(await urns("--replace", ...WITH_DELETE, "main/claim")));
    await lab.ssh("cp1", "rm /etc/kubernetes/manifests/kube-apiserver.yaml; pkill -KILL kube-apiserver");
    await write({ pool: { ...spec.pool, nodes: lab.nodes("w1", "spare") } }).pulumi(...DESTROY, "--run-program");
    for (const machine of ["cp1", "w1"]) expect(await traces(lab, machine), machine).toBe("");
  });
});

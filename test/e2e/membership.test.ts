import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  allReady,
  budget,
  containersOn,
  deploy,
  etcdMembers,
  lapsed,
  onNode,
  pod,
  readiness,
  sshLogins,
  traces,
  webServer,
} from "./harness/cluster";
import { upAsPlanned } from "./harness/forecast";
import { startLab } from "./harness/lab";
import { ASK_API, DATA, startProbe } from "./harness/probe";
import { createStack } from "./harness/stack";

function program({ cluster, k8s }, { spec, data }) {
  const made = cluster(spec);
  new k8s.core.v1.ConfigMap("data", data, { provider: made.plane.provider });
  return made;
}

describe("a cluster whose nodes come and go", () => {
  let lab, stack, spec, general, probed, dataUid;
  const write = (given = spec) => stack.write({ spec: given, data: DATA }, program);
  const refusal = (change) => {
    const edited = structuredClone(spec);
    change(edited);
    return write(edited).fails();
  };
  const node = (name) => stack.get("node", name);
  const taintKeys = async (name) => ((await node(name)).spec.taints ?? []).map(({ key }) => key).sort();

  beforeAll(async () => {
    lab = await startLab("membership", ["cp1", "cp2", "cp3", "wa", "wm", "wz"], ["provider"]);
    stack = await createStack(lab);
    general = { nodes: lab.nodes("wa", "wz"), drain: { timeoutSeconds: 20 } };
    spec = { controlPlane: { nodes: lab.nodes("cp1") }, pools: { general } };
    await write().up();
    dataUid = (await stack.get("configmap", "data")).metadata.uid;
    probed = await startProbe(stack, "wa", 1, { api: ASK_API });
  });
  afterAll(() => lab?.down());

  test("adds a worker from the middle of the alphabet, with no diff on and no connection to the others", async () => {
    const logins = () => Promise.all(["wa", "wz"].map((machine) => sshLogins(lab, machine)));
    const before = await logins();
    general.nodes.wm = { host: lab.hosts.wm, providerID: "lab://rack-1/0" };
    expect((await write().plan()).filter((step) => /\/(wa|wz|cp1)\//.test(step))).toEqual([]);
    await upAsPlanned(stack);
    expect(await logins()).toEqual(before);
    expect(await readiness(stack)).toEqual(allReady("cp1", "wa", "wm", "wz"));
    expect(stack.outputs.pools.general).toMatchObject({
      availableNodes: 3,
      nodes: { wm: { providerID: "lab://rack-1/0" } },
    });
  });

  test("keeps labels, annotations and taints as the program has them, leaving others' and restarting nothing", async () => {
    await stack.kubectl("label", "node", "wa", "theirs=yes");
    await stack.kubectl("taint", "node", "wa", "theirs:PreferNoSchedule");
    const before = await containersOn(lab, ["cp1", "wa"]);
    const marks = {
      labels: { disk: "ssd" },
      annotations: { note: 'it\'s "ours"' },
      taints: [{ key: "ours", effect: "PreferNoSchedule" }],
    };
    const marked = structuredClone(spec);
    marked.controlPlane.taints = [];
    Object.assign(marked.pools.general.nodes.wa, marks);
    await upAsPlanned(write(marked));
    expect((await node("wa")).metadata).toMatchObject({ labels: marks.labels, annotations: marks.annotations });
    expect([await taintKeys("cp1"), await taintKeys("wa")]).toEqual([[], ["ours", "theirs"]]);

    await write().up();
    const { labels, annotations } = (await node("wa")).metadata;
    expect([labels.disk, annotations.note, labels.theirs]).toEqual([undefined, undefined, "yes"]);
    expect([await taintKeys("cp1"), await taintKeys("wa")]).toEqual([
      ["node-role.kubernetes.io/control-plane"],
      ["theirs"],
    ]);
    expect(await containersOn(lab, ["cp1", "wa"])).toEqual(before);
  });

  test("grows from one control-plane node to three, and removes and wipes a worker", async () => {
    spec.controlPlane.nodes = lab.nodes("cp1", "cp2", "cp3");
    delete general.nodes.wz;
    await upAsPlanned(write());
    expect(await etcdMembers(lab, "cp1")).toEqual(["cp1", "cp2", "cp3"]);
    expect(await readiness(stack)).toEqual(allReady("cp1", "cp2", "cp3", "wa", "wm"));
    expect(await traces(lab, "wz")).toBe("");
  });

  test("refuses what would cost the cluster, and touches no member", async () => {
    const members = ["cp1", "cp2", "cp3", "wa", "wm"];
    const before = await containersOn(lab, members);
    const blank = { host: lab.hosts.wz };
    const refused = async (change, message) => expect(await refusal(change)).toMatch(message);
    await refused(
      ({ controlPlane }) => (controlPlane.nodes = { fresh: blank }),
      /none of the listed machines holds the cluster/,
    );
    await refused(
      ({ controlPlane }) => (controlPlane.nodes.cp2 = blank),
      /cp2: a running control-plane member has this name/,
    );
    await refused(
      ({ pools }) => (pools.general.nodes = { wa: general.nodes.wa, renamed: general.nodes.wm }),
      /already the worker node "wm"/,
    );
    await refused(
      ({ pools }) => (pools.general.nodes.wm.providerID = "lab://rack-2/0"),
      /"lab:\/\/rack-2\/0", but the Node has "lab:\/\/rack-1\/0"/,
    );
    await write().up();
    expect(await containersOn(lab, members)).toEqual(before);
    expect(await traces(lab, "wz")).toBe("");
  });

  test("replaces the first control-plane machine, which is off for good, in one `up`", async () => {
    await lab.stop("cp1");
    spec.controlPlane.nodes = { ...lab.nodes("cp2", "cp3"), cp4: { host: lab.hosts.wz } };
    expect((await write().plan()).filter((step) => /^\S*replace|^(create|delete) data$/.test(step))).toEqual([]);
    expect(await stack.up()).toMatch(/cp1 .* was not wiped.*npx pulumi-kubeadm reset/);
    expect(await etcdMembers(lab, "cp2")).toEqual(["cp2", "cp3", "cp4"]);
    expect(await readiness(stack)).toEqual(allReady("cp2", "cp3", "cp4", "wa", "wm"));
    expect((await lapsed(stack)).filter((name) => name !== "cp1")).toEqual([]);
    expect(await stack.get("configmap", "data")).toMatchObject({ data: DATA.data, metadata: { uid: dataUid } });
  });

  test("wipes that machine with the command that the warning named, once it is back", async () => {
    await lab.start("cp1");
    const reset = ["reset", lab.hosts.cp1, "--yes", "--user", "ops", "--identity", `${lab.folder}/id`];
    expect(await lab.run(["node", "dist/cli.js", ...reset])).toContain("wiped");
    expect(await traces(lab, "cp1")).toBe("");
  });

  test("stops a removal that a budget blocks, and ends it once the budget is lifted", async () => {
    await deploy(stack, ...webServer("web", 1, onNode("wm")), budget("web", 1));
    delete general.nodes.wm;
    expect(await write().fails()).toMatch(
      /wm: the drain timed out after 20 s: default\/web-\S+ is held by its disruption budget/,
    );
    expect((await node("wm")).spec.unschedulable).toBeUndefined();
    expect(await lab.ssh("wm", "systemctl is-active kubelet")).toBe("active");

    await stack.kubectl("cordon", "wm");
    await stack.fails();
    expect((await node("wm")).spec.unschedulable).toBe(true);

    await stack.kubectl("delete", "pdb/web", "deployment/web", "--cascade=orphan");
    await stack.up();
    expect(await readiness(stack)).toEqual(allReady("cp2", "cp3", "cp4", "wa"));
    expect(await traces(lab, "wm")).toBe("");
  });

  test("takes a reimaged worker back under its name, and passes over one that is offline", async () => {
    spec.pools.extra = { nodes: { x1: { host: lab.hosts.wm }, x2: { host: lab.hosts.cp1 } } };
    await write().up();
    const { uid } = stack.outputs.pools.extra.nodes.x1;
    await Promise.all([lab.reimage("wm"), lab.stop("cp1")]);
    spec.pools.extra.nodes.x1.id = "reimaged";
    spec.pools.extra.nodes.x2.offline = true;
    await write().up();
    expect(stack.outputs.pools.extra.nodes).toMatchObject({ x1: { ready: true }, x2: { nodeIP: lab.hosts.cp1 } });
    expect(stack.outputs.pools.extra.nodes.x1.uid).not.toBe(uid);
  });

  test("removes a dead worker with no flag", async () => {
    delete spec.pools.extra.nodes.x2;
    spec.pools.extra.drain = { timeoutSeconds: 5, force: true };
    expect(await write().up()).toMatch(/x2 .* was not wiped/);
    expect(await readiness(stack)).toEqual(allReady("cp2", "cp3", "cp4", "wa", "x1"));
  });

  test("drains a pool that is removed, by force where it says so", async () => {
    await deploy(stack, pod("held", onNode("x1")), budget("held", 1));
    delete spec.pools.extra;
    expect(await write().up()).toContain("deleting the pods that did not leave x1");
    expect(await readiness(stack)).toEqual(allReady("cp2", "cp3", "cp4", "wa"));
    expect(await traces(lab, "wm")).toBe("");
  });

  test("refuses to lose quorum, and shrinks from three to one with a dead member among those that go", async () => {
    await lab.stop("cp3");
    expect(
      await refusal(({ controlPlane: { nodes } }) => {
        nodes.cp3.offline = true;
        delete nodes.cp2;
      }),
    ).toContain("without cp2, etcd would have no quorum");
    spec.controlPlane.nodes = { cp4: { host: lab.hosts.wz } };
    await write().up();
    expect(await etcdMembers(lab, "wz")).toEqual(["cp4"]);
    expect(await readiness(stack)).toEqual(allReady("cp4", "wa"));
    expect(await traces(lab, "cp2")).toBe("");
  });

  test("kept its data within reach of a pod throughout", async () => {
    expect((await stack.get("configmap", "data")).metadata.uid).toBe(dataUid);
    expect(await lapsed(stack)).not.toContain("wa");
    const { asked, gapSeconds } = await probed("api");
    expect(asked).toBeGreaterThan(100);
    // A machine that loses power stays in the `kubernetes` Service until its lease ends.
    expect(gapSeconds).toBeLessThan(30);
  });
});

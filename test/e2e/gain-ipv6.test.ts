// A running IPv4 cluster with our daemons gains IPv6, and then another endpoint, with one of its pools in another stack.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, budget, deploy, onNode, pod, readiness, webServer } from "./harness/cluster";
import { upAsPlanned } from "./harness/forecast";
import { startLab } from "./harness/lab";
import { ASK_WEB, startProbe } from "./harness/probe";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";
import {
  DUAL_STACK,
  dualStackService,
  endpointsInCluster,
  endpointsInUse,
  fetchFrom,
  LOOPBACK,
  poolProgram,
} from "./moves/site";

const NODES = ["cp1", "w1", "w2", "w3"];

describe("a running IPv4 cluster", { timeout: 20 * 60_000 }, () => {
  let lab, stack, remote, probed, before;
  const write = (edit = {}, workers = ["w1", "w2"]) =>
    stack.write({
      controlPlane: { nodes: lab.nodes("cp1"), networkPolicy: true, ...edit },
      pools: { general: { nodes: lab.nodes(...workers), labels: { tier: "web" } } },
    });
  const nodes = async () =>
    Object.fromEntries((await stack.get("nodes")).items.map((node) => [node.metadata.name, node]));
  const families = async () => Object.values(await nodes()).map(({ spec }) => spec.podCIDRs.length);
  const flannelSettings = async () =>
    (await stack.get("-n", "kube-system", "configmap/pulumi-kubeadm-flannel")).data["net-conf.json"];

  beforeAll(async () => {
    lab = await startLab("gainipv6", [...NODES, "spare"], ["add-ons"], { ipv6: true });
    [stack, remote] = [await createStack(lab), await createStack(lab, "remote")];
    await write().up();
    await remote.write({ nodes: lab.nodes("w3") }, poolProgram).up();
    await stack.kubectl("label", "node/w1", "node-role.kubernetes.io/by-hand=");
    await stack.kubectl("taint", "node", "w1", "by-hand:PreferNoSchedule");
    await deploy(stack, ...webServer("web", 2, { nodeSelector: { tier: "web" } }), budget("web", 1));
    probed = await startProbe(stack, "w3", 0.5, { web: ASK_WEB });
    before = await nodes();
  });
  afterAll(() => lab?.down());

  test("is not changed while a machine lacks the address that it is given", async () => {
    expect(await write({ ...DUAL_STACK, nodeSubnet: "10.77.0.0/24,fd00:78::/64" }).fails()).toContain(
      "has no lasting IPv6 address in fd00:78::/64 on eth0",
    );
    expect(await families()).toEqual([1, 1, 1, 1]);
  });

  test("goes back to IPv4 when the run is cut off before any Node has a range", async () => {
    await write(DUAL_STACK).killAt(/cp1: restarting kubelet/);
    await write().up();
    expect([await families(), await readiness(stack)]).toEqual([[1, 1, 1, 1], allReady(...NODES)]);
    expect(await stack.command("status")).toMatch(/No problems\.$/);
  });

  test("gives its Nodes a range one at a time, through a run that is killed, and waits for the other stack", async () => {
    await write(DUAL_STACK).killAt(/giving w1 the range/);
    expect(await stack.up()).toContain(
      'until every node is ready for it. w3 follows with pulumi up on "lab/remote/remote".',
    );
    expect([await families(), await flannelSettings()]).toEqual([[2, 2, 2, 1], expect.not.stringContaining("IPv6")]);
    expect((await stack.cli("status")).stdout).toContain("The cluster is still gaining IPv6");
    expect(await write({ ...DUAL_STACK, controlPlaneEndpoint: lab.hosts.cp1 }).fails()).toContain("at the same time");
    await write(DUAL_STACK).up();
  });

  test("turns IPv6 on in the run that converts the last node", async () => {
    const { printed, deeds } = await upAsPlanned(remote);
    expect([printed, deeds]).toEqual([expect.stringContaining("every node has IPv6"), ["w3 drain", "w3 kubelet"]]);
    await deploy(stack, ...webServer("fresh", 1, onNode("w3")), pod("client", onNode("w1")));
    for (const address of await dualStackService(stack, "fresh")) {
      expect(await eventually(60, () => fetchFrom(stack, "client", address))).toMatch(/^fresh-/);
    }
    expect(await stack.command("status", "--network")).toMatch(/No problems\.$/);
    expect([await stack.plan(), await remote.plan()]).toEqual([[], ["read organization/lab/test"]]);
  });

  test("has kept each Node's range, labels and taints, and lost no request", async () => {
    const kept = ({ metadata, spec }) => [metadata.labels, spec.podCIDR, spec.taints, spec.unschedulable];
    const after = await nodes();
    expect(NODES.map((name) => kept(after[name]))).toEqual(NODES.map((name) => kept(before[name])));
    expect((await stack.get("csinodes")).items).toHaveLength(NODES.length);
    const { asked, failed } = await probed("web");
    expect([asked > 300, failed]).toEqual([true, 0]);
  });

  test("keeps its daemons on the loopback proxy until the other stack has followed it to another endpoint", async () => {
    const moved = { ...DUAL_STACK, controlPlaneEndpoint: `${lab.hosts.cp1}:6443` };
    expect(await write(moved, ["w1", "w2", "spare"]).fails()).toContain("spare: a new node has no loopback proxy");
    await write(moved).up();
    const daemons = ["kube-proxy", "pulumi-kubeadm-flannel", "pulumi-kubeadm-policies"];
    expect(await endpointsInCluster(stack)).toMatchObject(Object.fromEntries(daemons.map((name) => [name, LOOPBACK])));
    await remote.up();
    expect(await endpointsInUse(lab, stack, NODES)).toEqual([moved.controlPlaneEndpoint]);
    await write(moved, ["w1", "w2", "spare"]).up();
    expect(new Set(Object.values(await nodes()).flatMap(({ spec }) => spec.podCIDRs)).size).toBe(10);
  });
});

// Joins and removals that are cut off and then undone, and what counts against maxUnavailable.
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { allReady, budget, deploy, etcdMembers, onNode, readiness, traces, webServer } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { whenOn } from "./harness/running-up";
import { createStack } from "./harness/stack";

const TO_API = "OUTPUT -p tcp --dport 6443 -j REJECT --reject-with tcp-reset";
const EVICTION = { evictionHard: { "nodefs.available": "100Mi", "imagefs.available": "1Gi" } };

describe("one member and two workers", () => {
  let lab, stack, controlPlane, pool;
  const write = (poolEdit = {}, planeEdit = {}) =>
    stack.write({ controlPlane: { ...controlPlane, ...planeEdit }, pools: { general: { ...pool, ...poolEdit } } });
  const cordoned = async () =>
    (await stack.get("nodes")).items.filter(({ spec }) => spec.unschedulable).map(({ metadata }) => metadata.name);
  const uidOf = async (name) => (await stack.get("node", name)).metadata.uid;

  async function runUntil(moment) {
    const run = stack.begin();
    expect(await run.reaches(moment), run.printed()).toBe(true);
    return run;
  }

  beforeAll(async () => {
    lab = await startLab("cutoffs", ["cp1", "w1", "w2", "spare"], [], { smallDisks: true });
    stack = await createStack(lab);
    const kubelet = { config: { ...lab.site.kubelet.config, ...EVICTION } };
    controlPlane = { nodes: lab.nodes("cp1"), kubelet };
    pool = { nodes: lab.nodes("w1", "w2"), kubelet };
    await write().up();
  });
  afterAll(() => lab?.down());

  test("keep their quorum when a slow join outlives its run, and is let through after the edit was undone", async () => {
    await lab.ssh("spare", `iptables -I ${TO_API}`);
    write({}, { nodes: lab.nodes("cp1", "spare") });
    // After kill -9 the command plugin lives on, and keeps the join's connection open.
    await (await runUntil(/spare: waiting up to 120 s for the API/)).kill();
    write();
    const undoing = await runUntil(/main\/admit updated/);
    await lab.ssh("spare", `iptables -D ${TO_API}`);
    expect(await undoing.end(300)).toMatchObject({ status: 0 });
    expect(await etcdMembers(lab, "cp1")).toEqual(["cp1"]);
    expect(await traces(lab, "spare")).toBe("");
    await stack.kubectl("create", "configmap", "still-writable");
  });

  test("stop a removal after one Ctrl-C, and lift its cordon", async () => {
    await deploy(stack, ...webServer("web", 1, onNode("w2")), budget("web", 1));
    const uid = await uidOf("w2");
    write({ nodes: lab.nodes("w1") });
    const run = await runUntil(/held by its disruption budget/);
    expect(await run.interrupt({ limitSeconds: 60 })).toMatchObject({ killed: false });
    await eventually(30, async () => expect(await cordoned()).toEqual([]));
    await lab.ssh("cp1", "for lock in /run/pulumi-kubeadm-*.lock; do flock -w 10 $lock true || exit; done");
    await write().up();
    expect(await uidOf("w2")).toBe(uid);
  });

  test("lift the cordon of a removal that a power cut ended, once it is undone", async () => {
    onTestFinished(() => stack.kubectl("delete", "pdb/web", "deployment/web"));
    write({ nodes: lab.nodes("w1") });
    const run = await runUntil(/held by its disruption budget/);
    await lab.stop("cp1");
    await run.kill();
    await lab.start("cp1");
    await eventually(120, async () => expect((await stack.cli("status")).stdout).toContain("w2: A run cordoned it"));
    await write().up();
    expect(await cordoned()).toEqual([]);
  });

  test("take a worker back whose wipe was cut off", async () => {
    write({ nodes: lab.nodes("w1") });
    const run = await runUntil(whenOn(lab, "w2", "grep -q state=wiping /var/lib/pulumi-kubeadm/marker"));
    await lab.stop("w2");
    await run.kill();
    await lab.start("w2");
    await write().up();
    expect(await readiness(stack)).toEqual(allReady("cp1", "w1", "w2"));
  });

  test("drain no worker while another is cordoned, by hand or by a run that failed, and mend that one first", async () => {
    const maintenance = (revision) => ({ revision, script: "test ! -e /root/broken\necho done >>/root/maintained" });
    await stack.kubectl("cordon", "w2");
    expect(await write({ maintenance: maintenance("1") }).fails()).toContain(
      "w1 would have to be drained, but w2 (cordoned) uses up maxUnavailable",
    );
    await stack.kubectl("uncordon", "w2");

    await lab.ssh("w2", "touch /root/broken");
    expect(await stack.fails()).toContain("w2: the maintenance script failed");
    await lab.ssh("w2", "rm /root/broken");
    pool.maintenance = maintenance("2");
    const printed = await write().up();
    expect(printed.indexOf("draining w2")).toBeLessThan(printed.indexOf("draining w1"));
    expect(await cordoned()).toEqual([]);
    await expect(lab.ssh("w1", "kubectl --kubeconfig /etc/kubernetes/kubelet.conf get nodes")).rejects.toThrow(
      "Forbidden",
    );
  });

  test("count a worker that becomes unavailable in the middle of a roll", async () => {
    const script = "touch /root/begun; while [ -e /root/hold ]; do sleep 1; done";
    await lab.ssh("w1", "touch /root/hold");
    write({ maintenance: { revision: "3", script } });
    const run = await runUntil(whenOn(lab, "w1", "test -e /root/begun"));
    // Somebody else's cordon takes the place of ours.
    await stack.kubectl("annotate", "node", "w1", "pulumi-kubeadm/cordoned-");
    await lab.ssh("w1", "rm /root/hold");
    expect(await run.reaches(/w2: waiting up to 120 s for room within maxUnavailable, which w1 \(cordoned\)/)).toBe(
      true,
    );
    expect(await cordoned()).toEqual(["w1"]);
    await stack.kubectl("uncordon", "w1");
    expect(await run.end(120)).toMatchObject({ status: 0 });
    pool.maintenance = { revision: "3", script };
  });

  test("run a newcomer's commands again after a failed join, and wipe it with its disk full", async () => {
    await lab.ssh("spare", "echo theirs >/etc/app.conf; chown ops:ops /etc/app.conf; chmod 600 /etc/app.conf");
    const extra = {
      nodes: lab.nodes("spare"),
      kubelet: pool.kubelet,
      files: { "/etc/app.conf": { content: "ours" } },
      preKubeadmCommands: ["mkdir -p /etc/kubernetes/ours; echo kept >/etc/kubernetes/ours/file"],
    };
    stack.write({ controlPlane, pools: { general: pool, extra } });
    const run = await runUntil(whenOn(lab, "spare", "test -e /var/lib/pulumi-kubeadm/discovery.conf"));
    await lab.stop("spare");
    await run.kill();
    await lab.start("spare");
    expect(await stack.up()).toContain("spare: clearing away an earlier join");
    expect(await lab.ssh("spare", "cat /etc/kubernetes/ours/file")).toBe("kept");

    await lab.fill("spare");
    await write().up();
    expect(await traces(lab, "spare")).toBe("");
    expect(await lab.ssh("spare", "stat -c '%U:%G %a' /etc/app.conf; cat /etc/app.conf")).toBe("ops:ops 600\ntheirs");
  });
});

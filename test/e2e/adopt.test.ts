import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { byHand, KUBECTL } from "./by-hand/cluster";
import {
  allReady,
  containersOn,
  deploy,
  etcdMembers,
  onNode,
  pod,
  readiness,
  traces,
  webServer,
} from "./harness/cluster";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";

const FOUND = ["cp1", "w1", "unlisted"];

describe("a cluster that was made by hand", () => {
  let lab, stack, controlPlane, general, running, files;
  const write = () => stack.write({ controlPlane, pools: { general } });
  const digests = () =>
    Promise.all(
      FOUND.map((machine) => lab.ssh(machine, "find /etc /usr/local /opt -type f -exec stat -c '%n %s' {} + | sort")),
    );

  beforeAll(async () => {
    lab = await startLab("adopt", [...FOUND, "w2", "cp2"], ["newer"]);
    const hand = byHand(lab, (machine, input) => lab.ssh(machine, "bash", { input }));
    await Promise.all(FOUND.map(hand.prepare));
    await lab.ssh("w1", "echo KUBELET_EXTRA_ARGS=--max-pods=42 >/etc/default/kubelet");
    const { join } = await hand.init("cp1", {
      apiServer: { certSANs: ["old.example.com"], extraArgs: [{ name: "event-ttl", value: "2h" }] },
    });
    await lab.ssh(
      "cp1",
      "sed -i 's/- --leader-elect=true/&\\n    - --v=1/' /etc/kubernetes/manifests/kube-scheduler.yaml",
    );
    await Promise.all(["w1", "unlisted"].map((machine) => hand.join(machine, join)));
    const input = JSON.stringify({ apiVersion: "v1", kind: "List", items: webServer("web", 1, onNode("w1")) });
    await lab.ssh(
      "cp1",
      `${KUBECTL} apply -f - && ${KUBECTL} wait -A --all --for=condition=Available deployments --timeout=240s`,
      { input },
    );
    await eventually(120, () => lab.ssh("cp1", `${KUBECTL} wait -A --all --for=condition=Ready pods`));
    [running, files] = [await containersOn(lab, FOUND), await digests()];
    stack = await createStack(lab);
    controlPlane = { nodes: lab.nodes("cp1") };
    general = { nodes: lab.nodes("w1") };
  });
  afterAll(() => lab?.down());

  test("is refused without adopt, and `destroy` leaves it untouched", async () => {
    expect(await write().fails()).toMatch(/\[OtherCluster\].*set adopt to true/);
    await stack.destroy();
    expect([await containersOn(lab, FOUND), await digests()]).toEqual([running, files]);
  });

  test("is refused with each difference and the argument that would match, and `destroy` leaves it untouched", async () => {
    controlPlane.adopt = general.adopt = true;
    controlPlane.kubeProxyConfig = {};
    const printed = await write().fails();
    const edits = new Set([...printed.matchAll(/^\s+- ((?:set|add|rename) .*)$/gm)].map(([, edit]) => edit));
    edits.delete('add { name: "max-pods", value: "42" } to nodes.w1.kubelet.extraArgs');
    expect([...edits].sort()).toEqual([
      'add { name: "event-ttl", value: "2h" } to apiServer.extraArgs',
      'add { name: "v", value: "1" } to scheduler.extraArgs',
      'set certSANs to ["old.example.com"]',
      'set clusterName to "kubernetes"',
      `set controlPlaneEndpoint to "${lab.hosts.cp1}:6443"`,
      "set encryptSecrets to false",
      "set kubeProxyConfig.conntrack.maxPerCore to 0",
      'set podNetwork to "none"',
    ]);
    await stack.destroy();
    expect([await containersOn(lab, FOUND), await digests()]).toEqual([running, files]);
  });

  test("is adopted with no container restarted, once the program agrees, and an unlisted node is left alone", async () => {
    controlPlane = {
      adopt: true,
      nodes: lab.nodes("cp1"),
      apiServer: { extraArgs: [{ name: "event-ttl", value: "2h" }] },
      scheduler: { extraArgs: [{ name: "v", value: "1" }] },
      certSANs: ["old.example.com"],
      clusterName: "kubernetes",
      controlPlaneEndpoint: `${lab.hosts.cp1}:6443`,
      encryptSecrets: false,
      podNetwork: "none",
    };
    expect(await write().fails()).toContain('add { name: "max-pods", value: "42" } to nodes.w1.kubelet.extraArgs');
    general.nodes.w1.kubelet = { extraArgs: [{ name: "max-pods", value: "42" }] };
    await write().up();
    expect(await readiness(stack)).toEqual(allReady(...FOUND));
    expect(await containersOn(lab, FOUND)).toEqual(running);
    expect((await digests())[2]).toEqual(files[2]);
    expect(await stack.cli("status")).toMatchObject({ status: 0 });
  });

  test("then gets a new worker and a new control-plane node, still with no container restarted", async () => {
    Object.assign(general.nodes, lab.nodes("w2"));
    Object.assign(controlPlane.nodes, lab.nodes("cp2"));
    await write().up();
    await deploy(stack, pod("client", onNode("w2")));
    expect(
      await eventually(30, () => stack.kubectl("exec", "client", "--", "curl", "-fsS", "-m5", "http://web")),
    ).toMatch(/^web-/);
    expect(await etcdMembers(lab, "cp1")).toEqual(["cp1", "cp2"]);
    expect(await containersOn(lab, FOUND)).toEqual(running);
  });

  test("loses a worker and is upgraded as our own clusters are", async () => {
    delete controlPlane.nodes.cp2;
    delete general.nodes.w2;
    await write().up();
    expect(await traces(lab, "w2")).toBe("");
    controlPlane.version = lab.versions[1];
    await write().up();
    const versions = (await stack.get("nodes")).items.map(({ status }) => status.nodeInfo.kubeletVersion.slice(1));
    expect(versions).toEqual([lab.versions[1], lab.versions[0], lab.versions[1]]);
    expect((await stack.get("node", "w1")).status.capacity.pods).toBe("42");
  });
});

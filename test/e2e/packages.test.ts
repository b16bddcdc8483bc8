// Most clusters that were made by hand have their programs from packages, and a containerd that is older than ours.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { byHand, KUBECTL } from "./by-hand/cluster";
import { containersOn, expectWebFrom, kubeletVersions, onNode, webServer } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";

const MACHINES = ["cp1", "w1"];

describe("a cluster that was made from Debian packages, on containerd 1.7", () => {
  let lab, stack, controlPlane, general, running;
  const write = () => stack.write({ controlPlane, pools: { general } });
  const programOf = (unit) => lab.ssh("w1", `readlink /proc/$(systemctl show ${unit} -p MainPID --value)/exe`);

  beforeAll(async () => {
    lab = await startLab(
      "packages",
      MACHINES.map((name) => `${name}:sparse`),
      ["newer"],
    );
    const hand = byHand(lab, (machine, input) => lab.ssh(machine, "bash", { input }));
    await Promise.all(MACHINES.map(hand.installPackages));
    await hand.join("w1", (await hand.init("cp1")).join);
    const input = JSON.stringify({ apiVersion: "v1", kind: "List", items: webServer("web", 1, onNode("w1")) });
    await lab.ssh("cp1", `${KUBECTL} apply -f -`, { input });
    await eventually(300, () => lab.ssh("cp1", `${KUBECTL} wait -A --all --for=condition=Available deployments`));
    await eventually(120, () => lab.ssh("cp1", `${KUBECTL} wait -A --all --for=condition=Ready pods`));
    running = await containersOn(lab, MACHINES);
    stack = await createStack(lab);
    controlPlane = {
      adopt: true,
      nodes: lab.nodes("cp1"),
      clusterName: "kubernetes",
      controlPlaneEndpoint: `${lab.hosts.cp1}:6443`,
      encryptSecrets: false,
      podNetwork: "none",
    };
    general = { adopt: true, nodes: lab.nodes("w1") };
  });
  afterAll(() => lab?.down());

  test("is refused with those of containerd 1.7's saved defaults that containerd 2 has changed", async () => {
    const edits = (await write().fails()).matchAll(/- set containerdConfig\.plugins\["(.+?)"\]\.(\w+) to (.*)$/gm);
    const plugins = structuredClone(lab.site.containerdConfig.plugins);
    for (const [, plugin, key, value] of edits) plugins[plugin] = { ...plugins[plugin], [key]: JSON.parse(value) };
    controlPlane.containerdConfig = general.containerdConfig = { plugins };
    expect(plugins["io.containerd.cri.v1.runtime"]).toMatchObject({ enable_unprivileged_ports: false });
    expect(Object.keys(plugins)).not.toContain("io.containerd.runtime.v1.linux");
  });

  test("is adopted with no container restarted, and its old containers can still be entered", async () => {
    expect(await lab.ssh("w1", "containerd --version")).toContain(" 1.7.");
    await write().up();
    expect(await containersOn(lab, MACHINES)).toEqual(running);
    for (const unit of ["containerd", "kubelet"]) expect(await programOf(unit)).toMatch(/^\/opt\/pulumi-kubeadm\//);
    expect(await stack.kubectl("exec", "deployment/web", "--", "hostname")).toMatch(/^web-/);
    await expectWebFrom(stack, "w1");
  });

  test("stays ours when the packages are installed again", async () => {
    await lab.ssh(
      "w1",
      "dpkg -i /root/packages/*.deb /srv/packages/containerd_*.deb && systemctl restart kubelet containerd",
    );
    for (const unit of ["containerd", "kubelet"]) expect(await programOf(unit)).toMatch(/^\/opt\/pulumi-kubeadm\//);
    const { status, output } = await stack.cli("status", "--network");
    expect(status, output).toBe(0);
    expect(await containersOn(lab, MACHINES)).toEqual(running);
  });

  test("is upgraded, which replaces pods that the old containerd started", async () => {
    controlPlane.version = lab.versions[1];
    await write().up();
    expect(await kubeletVersions(stack)).toEqual({ cp1: lab.versions[1], w1: lab.versions[1] });
    await stack.kubectl("rollout", "status", "deployment/web", "--timeout=180s");
    await expectWebFrom(stack, "w1");
  });

  test("is wiped, and has the packages' programs and containerd back", async () => {
    await stack.destroy();
    expect(await programOf("containerd")).toBe("/usr/bin/containerd");
    for (const machine of MACHINES) {
      expect(
        await lab.ssh(
          machine,
          "pgrep -l 'kube|etcd|shim|flannel|pause'; ls /usr/local/bin /var/lib/etcd 2>/dev/null | grep -v :$; true",
        ),
      ).toBe("");
      expect(await lab.ssh(machine, "dpkg --verify kubeadm kubectl cri-tools kubernetes-cni")).toBe("");
    }
  });
});

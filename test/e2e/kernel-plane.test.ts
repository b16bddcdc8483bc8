// A whole cluster with kernels of its own, on machines that are really slow.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, readiness, traces } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { createStack } from "./harness/stack";

function program({ kubeadm, lab: { site, versions } }, { controlPlane, pool }) {
  // The kubelet's usual rounds alone would take most of an emulated processor.
  const kubelet = {
    extraArgs: [{ name: "housekeeping-interval", value: "5m" }],
    config: {
      nodeLeaseDurationSeconds: 200,
      nodeStatusUpdateFrequency: "30s",
      syncFrequency: "5m",
      runtimeRequestTimeout: "10m",
    },
  };
  const shared = { ssh: site.ssh, trustedCAs: site.trustedCAs, kubelet, timeoutFactor: 5 };
  const plane = new kubeadm.ControlPlane("main", { ...shared, version: versions[0], ...controlPlane });
  if (pool) new kubeadm.WorkerPool("general", { ...shared, cluster: plane.cluster, ...pool });
  return { plane };
}

/** An emulated processor cannot keep up with the usual health checks and leases, and their failures add to its load. */
function withFewerChecks(host) {
  const probe = { periodSeconds: 20, timeoutSeconds: 120, failureThreshold: 60 };
  const probes = { startupProbe: probe, livenessProbe: { ...probe, periodSeconds: 120 } };
  const patch = (name, more = {}) => ({ spec: { containers: [{ name, ...probes, ...more }] } });
  const extraArgs = [{ name: "leader-elect", value: "false" }];
  const patient = [{ name: "node-monitor-grace-period", value: "5m" }];
  return {
    // This leaves out the loopback proxy, whose checks come every two seconds.
    controlPlaneEndpoint: `${host}:6443`,
    etcd: { patch: patch("etcd", { readinessProbe: probe }) },
    apiServer: { patch: patch("kube-apiserver", { readinessProbe: probe }) },
    controllerManager: { patch: patch("kube-controller-manager"), extraArgs: [...extraArgs, ...patient] },
    scheduler: { patch: patch("kube-scheduler", { readinessProbe: probe }), extraArgs },
  };
}

describe("an emulated Debian 13 machine, with longer limits", { timeout: 90 * 60_000 }, () => {
  let lab, stack, controlPlane, pool;
  const write = () => stack.write({ controlPlane, pool }, program);

  beforeAll(async () => {
    process.env.LAB_EMULATED_CPUS = "2";
    lab = await startLab("kernelplane", ["cp1:emulated"]);
    stack = await createStack(lab);
    controlPlane = {
      nodes: lab.nodes("cp1"),
      taints: [],
      flannel: { backend: "wireguard" },
      ...withFewerChecks(lab.hosts.cp1),
    };
  });
  afterAll(() => lab?.down());

  test("becomes a control plane whose pods have a network and DNS", async () => {
    expect(await write().up()).not.toMatch(/was not proved|left out of the network proof/);
    expect(await readiness(stack)).toEqual(allReady("cp1"));
    expect(await lab.ssh("cp1", "stat -fc %T /sys/fs/cgroup")).toBe("cgroup2fs");
  });

  test("takes a worker, whose pods reach its own through WireGuard", async () => {
    Object.assign(lab.hosts, (await lab.boot("w1:emulated", { env: { LAB_EMULATED_CPUS: "1" } })).hosts);
    pool = { nodes: lab.nodes("w1") };
    // The run ends with the network proof, which sends packets of full size between pods on the two.
    expect(await write().up()).not.toMatch(/was not proved|left out of the network proof/);
    const { podCIDR } = (await stack.get("node/cp1")).spec;
    expect(await lab.ssh("w1", `ip route get ${podCIDR.replace("0/24", "2")}`)).toContain("dev flannel-wg");
    expect(await lab.ssh("w1", "ip -o link show type vxlan; grep MTU /run/flannel/subnet.env")).toBe(
      "FLANNEL_MTU=1420",
    );
    expect(Number(await lab.ssh("w1", "cat /sys/class/net/flannel-wg/statistics/rx_bytes"))).toBeGreaterThan(1420);
  });

  test("is wiped by `destroy`", async () => {
    await stack.destroy();
    expect([await traces(lab, "cp1"), await traces(lab, "w1")]).toEqual(["", ""]);
  });
});

// A cluster that has a virtual IP and the add-ons from its first run, through the changes that touch every member.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { deploy, etcdMembers, kubeletVersions, pod } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { holders, startApiClient, startDnsServer } from "./harness/outside";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";

const ADDRESS = "10.77.0.100";
const [OLD, NEW] = [
  ["cp1", "cp2"],
  ["cp3", "cp4", "cp5"],
];

describe("one kubeconfig, for the life of a cluster", () => {
  let lab, stack, controlPlane, kubeconfig;
  const write = () => stack.write({ controlPlane });

  async function expectAllWorks(members) {
    expect(stack.outputs.kubeconfig).toBe(kubeconfig);
    expect(await holders(lab, ADDRESS, members)).toHaveLength(1);
    await eventually(120, async () => {
      await stack.command("status");
      expect(await stack.kubectl("top", "nodes")).not.toContain("unknown");
    });
    await deploy(stack, pod("asker"));
    expect(await stack.kubectl("exec", "asker", "--", "nslookup", "-type=a", "example.org.")).toContain("192.0.2.1");
    await stack.kubectl("delete", "pod/asker");
  }

  beforeAll(async () => {
    lab = await startLab("oneaddress", [...OLD, ...NEW], ["newer", "add-ons"]);
    stack = await createStack(lab);
    controlPlane = {
      nodes: lab.nodes(...OLD),
      taints: [],
      virtualIP: { address: ADDRESS },
      flannel: { backend: "host-gw" },
      kubeProxyMode: "nftables",
      networkPolicy: true,
      metricsServer: true,
      localStorage: true,
      dns: { upstreams: [startDnsServer(lab, 5301, "192.0.2.1")] },
    };
  });
  afterAll(() => lab?.down());

  test("comes from the first run", async () => {
    expect(await write().up()).not.toContain("changing the settings of flannel");
    kubeconfig = stack.outputs.kubeconfig;
    await expectAllWorks(OLD);
  });

  test("works while every member is replaced", async () => {
    const stop = await startApiClient(lab, stack);
    // Each run must list a machine that holds the cluster.
    for (const members of [["cp2", "cp3", "cp4"], NEW]) {
      controlPlane.nodes = lab.nodes(...members);
      await write().up();
    }
    const { asked, failed } = await stop();
    expect(failed / asked).toBeLessThan(0.05);
    expect(await etcdMembers(lab, "cp3")).toEqual(NEW);
    await expectAllWorks([...OLD, ...NEW]);
  });

  test("works through an upgrade, which keeps the add-ons and the servers of DNS", async () => {
    const stop = await startApiClient(lab, stack);
    const version = lab.versions[1];
    controlPlane.version = version;
    await write().up();
    const { asked, failed } = await stop();
    expect(failed / asked).toBeLessThan(0.05);
    expect(await kubeletVersions(stack)).toEqual({ cp3: version, cp4: version, cp5: version });
    await expectAllWorks(NEW);
  });

  test("works as soon as a backup is restored", async () => {
    await stack.command("restore", await stack.command("backup"), "--yes");
    await eventually(30, () => stack.get("namespace/default"));
    controlPlane.reconcile = "restored";
    await write().up();
    await expectAllWorks(NEW);
  });
});

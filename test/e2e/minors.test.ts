// One cluster, through every minor that the package supports.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { minorOf, NEWEST_MINOR, OLDEST_MINOR } from "../../lib/releases/versions";
import { deploy, etcdctl, etcdMembers, expectWebFrom, kubeletVersions, onNode, webServer } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { DATA } from "./harness/probe";
import { createStack } from "./harness/stack";

describe("a cluster that begins at the oldest minor", () => {
  let lab, stack, controlPlane, follows, pinned;
  const write = () => stack.write({ controlPlane, pools: { follows, pinned } });
  const versionOf = (minor) => lab.everyMinor.find((version) => minorOf(version) === minor);

  /** The cluster works, and runs the etcd that its kubeadm names. */
  async function expectHealthy() {
    const { status, output } = await stack.cli("status", "--network");
    expect(status, output).toBe(0);
    expect((await stack.get("configmap/data")).data).toEqual(DATA.data);
    await expectWebFrom(stack, "w1");
    const [{ Status }] = JSON.parse(await etcdctl(lab, "cp1", "endpoint status -w json"));
    const named = await lab.ssh("cp1", `kubeadm config images list --kubernetes-version ${controlPlane.version}`);
    expect(named).toContain(`/etcd:${Status.version}-`);
  }

  beforeAll(async () => {
    lab = await startLab("minors", ["cp1", "cp2", "w1", "w2", "w3"], ["minors"]);
    stack = await createStack(lab);
    controlPlane = { version: versionOf(OLDEST_MINOR), nodes: lab.nodes("cp1", "cp2") };
    follows = { nodes: lab.nodes("w1") };
    pinned = { version: versionOf(OLDEST_MINOR), nodes: lab.nodes("w2") };
  });
  afterAll(() => lab?.down());

  test("is made with two members, and loses one", async () => {
    await write().up();
    expect(await etcdMembers(lab, "cp1")).toEqual(["cp1", "cp2"]);
    await deploy(stack, DATA, ...webServer("web", 1, onNode("w2")));
    controlPlane.nodes = lab.nodes("cp1");
    await write().up();
    await expectHealthy();
  });

  test.each([1, 2, 3].map((step) => OLDEST_MINOR + step))("goes to 1.%i, while a pinned pool stays", async (minor) => {
    const version = versionOf(minor);
    expect(await stack.cli("check-upgrade", version)).toMatchObject({ status: 0 });
    controlPlane.version = version;
    await write().up();
    expect(await kubeletVersions(stack)).toEqual({ cp1: version, w1: version, w2: pinned.version });
    await expectHealthy();
  });

  test("lets the pool that is three minors behind grow and reboot", async () => {
    pinned.nodes = lab.nodes("w2", "w3");
    pinned.maintenance = { revision: "1", reboot: true };
    await write().up();
    expect(await kubeletVersions(stack)).toMatchObject({ w2: pinned.version, w3: pinned.version });
    await expectHealthy();
  });

  test("goes no further until that pool is raised, which takes one run", async () => {
    const reached = controlPlane.version;
    controlPlane.version = versionOf(NEWEST_MINOR);
    expect(await write().fails()).toContain("more than 3 minors behind");
    expect(await kubeletVersions(stack)).toMatchObject({ cp1: reached });

    controlPlane.version = pinned.version = reached;
    await write().up();
    expect(await kubeletVersions(stack)).toEqual({ cp1: reached, w1: reached, w2: reached, w3: reached });
    await expectHealthy();
  });

  test("goes to the newest minor, where a member joins and a backup is restored", async () => {
    const version = versionOf(NEWEST_MINOR);
    controlPlane.version = version;
    pinned = { nodes: lab.nodes("w2") };
    expect(await write().up()).not.toContain("newer than this package knows");
    controlPlane.nodes = lab.nodes("cp1", "cp2");
    await write().up();
    expect(await kubeletVersions(stack)).toEqual({ cp1: version, cp2: version, w1: version, w2: version });

    const { stdout: backup } = await stack.cli("backup");
    await stack.kubectl("delete", "configmap/data");
    expect(await stack.cli("restore", backup.trim(), "--yes")).toMatchObject({ status: 0 });
    controlPlane.reconcile = follows.reconcile = pinned.reconcile = "restored";
    await write().up();
    expect(await etcdMembers(lab, "cp1")).toEqual(["cp1", "cp2"]);
    await expectHealthy();
  });
});

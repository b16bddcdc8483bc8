// Plans that come true, and the commands for daily work, on a real cluster.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { deploy, traces, webServer } from "./harness/cluster";
import { upAsPlanned } from "./harness/forecast";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";

const SECRET = "s3cr3t-of-the-site";

function program({ cluster, k8s, pulumi }, { controlPlane, pool, secret }) {
  const preKubeadmCommands = [pulumi.secret(`WORD=${secret}\necho "the site says $WORD"`)];
  const made = cluster({ controlPlane, pools: { general: { ...pool, preKubeadmCommands } } });
  new k8s.core.v1.ConfigMap("mine", { data: { word: "kept" } }, { provider: made.plane.provider });
  return made;
}

describe("one member and one worker", () => {
  let lab, stack;
  const [controlPlane, pool] = [{}, {}];
  const write = () => stack.write({ controlPlane, pool, secret: SECRET }, program);

  beforeAll(async () => {
    lab = await startLab("daily", ["cp1", "w1"], ["provider"]);
    stack = await createStack(lab);
    controlPlane.nodes = lab.nodes("cp1");
    pool.nodes = lab.nodes("w1");
    await write().up();
  });
  afterAll(() => lab?.down());

  test("has a kubectl that works for root on the control plane", async () => {
    expect(await lab.ssh("cp1", "HOME=/root kubectl get nodes -o name")).toBe("node/cp1\nnode/w1");
  });

  test("gives a shell command the stack's login, and ends with its status", async () => {
    expect(await stack.cli("ssh", "w1", "cat /etc/pulumi-kubeadm/node.env; id -un; exit 7")).toMatchObject({
      status: 7,
      stdout: `NODE_IP=${lab.hosts.w1}\nops\n`,
    });
    expect(await stack.cli("ssh", "cp1", "sudo", "-i", "kubectl", "get", "nodes", "-o", "name")).toMatchObject({
      status: 0,
      stdout: "node/cp1\nnode/w1\n",
    });
    expect((await stack.cli("ssh", "--tty", "w1", "tty")).stdout).toContain("/dev/pts/");
  });

  test("gives a support bundle with each machine's logs, and without the secret that one of them holds", async () => {
    expect(await lab.ssh("w1", "cat /var/lib/pulumi-kubeadm/logs/*.log")).toContain(SECRET);
    const file = (await stack.cli("support-bundle")).stdout.trim();
    const names = await lab.run(["tar", "-tzf", file]);
    for (const name of [
      "status.txt",
      "main/cp1/pods/etcd-cp1",
      "main/cp1/cluster/nodes.txt",
      "general/w1/journal/kubelet.log",
    ])
      expect(names).toContain(name);
    const text = await lab.run(["tar", "-xzOf", file]);
    expect(text).toContain("--- running preKubeadmCommands");
    expect(text).not.toContain("(the command failed)");
    expect(text).not.toMatch(new RegExp(`${SECRET}|PRIVATE KEY|\\b[a-z0-9]{6}\\.[a-z0-9]{16}\\b`));
  });

  test("names what would stop an upgrade, and nothing once that is gone", async () => {
    await deploy(stack, ...webServer("web"));
    await stack.kubectl("create", "poddisruptionbudget", "web", "--selector=app=web", "--min-available=100%");
    const budget = /default\/web allows no eviction/;
    await eventually(30, async () => {
      const { status, stdout } = await stack.cli("check-upgrade", "1.38.0");
      expect([status, stdout]).toEqual([1, expect.stringMatching(budget)]);
      expect(stdout).toContain("skips a minor version");
    });
    await stack.kubectl("delete", "poddisruptionbudget/web");
    expect(await stack.cli("check-upgrade", lab.versions[1])).toMatchObject({ status: 0 });
  });

  test("shows no change to a Kubernetes resource for an edit of the control plane, and restarts as planned", async () => {
    controlPlane.scheduler = { extraArgs: [{ name: "v", value: "2" }] };
    controlPlane.trustedCAs = [...lab.site.trustedCAs];
    pool.kubelet = { config: { ...lab.site.kubelet.config, maxPods: 90 } };
    expect((await write().plan()).filter((step) => /mine|provider/.test(step))).toEqual([]);
    expect((await upAsPlanned(stack)).deeds).toEqual(["cp1 kube-scheduler", "w1 kubelet"]);
  });

  test("drains for maintenance, and restarts etcd and containerd, as planned", async () => {
    controlPlane.etcd = { extraArgs: [{ name: "log-level", value: "warn" }] };
    pool.maintenance = { revision: "1", script: "true" };
    pool.containerdConfig = { ...lab.site.containerdConfig, debug: { level: "info" } };
    const { deeds } = await upAsPlanned(write());
    expect(deeds).toEqual(["cp1 etcd", "cp1 kube-apiserver", "w1 containerd", "w1 drain"]);
  });

  test("leaves nothing behind", async () => {
    await stack.destroy();
    for (const machine of ["cp1", "w1"]) expect(await traces(lab, machine), machine).toBe("");
  });
});

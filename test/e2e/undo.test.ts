// Going back to the last program that worked brings a cluster back, on one member, where nothing else can stand in.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, containersOn, deploy, etcdctl, readiness } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { DATA } from "./harness/probe";
import { eventually } from "./harness/process";
import { whenOn } from "./harness/running-up";
import { createStack } from "./harness/stack";

const flag = (name, value) => ({ extraArgs: [{ name, value }] });
/** A patch reaches what `extraArgs` would refuse. A container's `args` follow its command, so the flag comes last. */
const patched = (name, flag) => ({ patch: { spec: { containers: [{ name, args: [flag] }] } } });
const RUNTIME = "io.containerd.cri.v1.runtime";

describe("one member, whose edit goes wrong", () => {
  let lab, stack, good;
  const write = (edit = {}) => stack.write({ controlPlane: { ...good, ...edit } });
  const inManifest = (pod, text) => whenOn(lab, "solo", `grep -q -e '${text}' /etc/kubernetes/manifests/${pod}.yaml`);

  async function cutPowerWhen(edit, moment) {
    const run = write(edit).begin();
    expect(await run.reaches(moment), run.printed()).toBe(true);
    await lab.stop("solo");
    await run.kill();
    await lab.start("solo");
  }

  async function expectWhole() {
    expect((await stack.get("configmap/data")).data).toEqual(DATA.data);
    await eventually(90, async () => expect(await stack.cli("status")).toMatchObject({ status: 0 }));
    expect(await readiness(stack)).toEqual(allReady("solo"));
  }

  beforeAll(async () => {
    lab = await startLab("undo", ["solo"]);
    stack = await createStack(lab);
    good = { nodes: lab.nodes("solo"), taints: [] };
    await write().up();
    await deploy(stack, DATA);
  });
  afterAll(() => lab?.down());

  test("loses a bad API server flag that a power cut kept from being rolled back", async () => {
    await cutPowerWhen({ apiServer: flag("no-such-flag", "1") }, inManifest("kube-apiserver", "no-such-flag"));
    await write().up();
    await expectWhole();
  });

  test("rolls back an etcd that comes up empty, also after a power cut", async () => {
    const etcd = patched("etcd", "--data-dir=/var/lib/etcd/elsewhere");
    expect(await write({ etcd }).fails()).toContain(
      "etcd comes up without the cluster's data with its new settings. The change was rolled back on this node",
    );
    expect((await stack.get("configmap/data")).data).toEqual(DATA.data);
    await cutPowerWhen({ etcd }, inManifest("etcd", "elsewhere"));
    await write().up();
    await expectWhole();
  });

  test("rolls back an API server that works for us and fails the kubelet's probes", async () => {
    expect(await write({ apiServer: patched("kube-apiserver", "--anonymous-auth=false") }).fails()).toContain(
      "kube-apiserver never becomes Ready to the kubelet's probes with its new settings. The change was rolled back on",
    );
    expect(await lab.ssh("solo", "cat /etc/kubernetes/manifests/kube-apiserver.yaml")).not.toContain("anonymous-auth");
  });

  test("rolls back a containerd that cannot start a pod, and mends one that fails only after a boot", async () => {
    const runtimeAt = (BinaryName) => {
      const ours = lab.site.containerdConfig.plugins[RUNTIME];
      return { plugins: { [RUNTIME]: { ...ours, containerd: { runtimes: { runc: { options: { BinaryName } } } } } } };
    };
    expect(await write({ containerdConfig: runtimeAt("/run/runc") }).fails()).toContain(
      "containerd cannot start a pod with its new settings. The change was rolled back on this node",
    );
    await lab.ssh("solo", "ln -s /usr/local/bin/runc /run/runtime");
    await write({ containerdConfig: runtimeAt("/run/runtime") }).up();
    await lab.stop("solo");
    await lab.start("solo");
    expect(await write().up()).toContain("the API server here stays down");
    await expectWhole();
  });

  test("rolls back a kube-proxy that crashes, and loses one that a power cut left", async () => {
    const kubeProxyConfig = { ...lab.controlPlane.kubeProxyConfig, nodePortAddresses: ["10.0.0.1"] };
    const settings = async () => (await stack.get("-n", "kube-system", "configmap/kube-proxy")).data["config.conf"];
    expect(await write({ kubeProxyConfig }).fails()).toContain(
      "kube-proxy does not stay up with its new settings. The change was rolled back.",
    );
    expect(await settings()).not.toContain("10.0.0.1");
    await cutPowerWhen({ kubeProxyConfig }, /for the new pods of kube-proxy/);
    await write().up();
    expect(await settings()).not.toContain("10.0.0.1");
    expect(await lab.ssh("solo", "curl -fsS 127.0.0.1:10249/proxyMode")).toBe("iptables");
  });

  test("undoes a `prepare` that Pulumi never saw end", async () => {
    const before = await containersOn(lab, ["solo"]);
    const run = write({ files: { "/etc/unwanted": { content: "text" } } }).begin();
    expect(await run.reaches(/solo: checking the machine/)).toBe(true);
    await run.kill();
    await eventually(60, () => lab.ssh("solo", "test -e /var/lib/pulumi-kubeadm/staged/solo/files/etc/unwanted"));
    expect(await write().plan()).toContain("update main/solo/prepare");
    await stack.up();
    await expectWhole();
    expect(await containersOn(lab, ["solo"])).toEqual(before);
    expect(await stack.plan()).toEqual([]);
  });

  test("names a full etcd in `status`, and takes a larger quota", async () => {
    const quota = (mebibytes) => flag("quota-backend-bytes", `${mebibytes * 2 ** 20}`);
    await write({ etcd: quota(16) }).up();
    await lab.ssh("solo", "head -c 700000 /dev/urandom | base64 >/root/value");
    await expect(async () => {
      for (let key = 0; key < 100; key++) await etcdctl(lab, "solo", `put /filler/${key} </root/value`);
    }).rejects.toThrow("database space exceeded");
    const { stdout } = await stack.cli("status");
    expect(stdout).toMatch(/solo .* leader [^$]*solo: etcd has the alarm NOSPACE/);
    await write({ etcd: quota(256) }).up();
    await stack.kubectl("create", "configmap", "writable");
    await expectWhole();
  });
});

import { X509Certificate } from "node:crypto";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, budget, deploy, podsOn, readiness, traces, webServer } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { createStack } from "./harness/stack";

const WORKERS = ["w1", "w2", "w3", "w4"];
const MIN_READY_SECONDS = 15;

describe("one control-plane node, and four workers of which two may be unavailable", () => {
  let lab, stack, controlPlane, pool;
  const write = (edits = {}) => stack.write({ controlPlane: { ...controlPlane, ...edits }, pools: { general: pool } });
  const onWorkers = (command) => Promise.all(WORKERS.map((worker) => lab.ssh(worker, command)));
  const cordoned = async () =>
    (await stack.get("nodes")).items.filter(({ spec }) => spec.unschedulable).map(({ metadata }) => metadata.name);
  const kubeletVersion = async () => (await stack.get("nodes/cp1")).status.nodeInfo.kubeletVersion.slice(1);

  /** During `work`: when each Node was cordoned and given back, and the most that were out at once. */
  async function watchCordons(work) {
    const format = 'jsonpath={.metadata.name} {.spec.unschedulable}{"\\n"}';
    const watch = ["kubectl", "--kubeconfig=kubeconfig", "get", "nodes", "--watch", "-o", format];
    const { child } = lab.spawn(watch, { cwd: stack.cwd });
    const seen = { most: 0, from: {}, until: {} };
    const out = new Set();
    createInterface({ input: child.stdout }).on("line", (line) => {
      const [name, unschedulable] = line.split(" ");
      if (unschedulable) {
        out.add(name);
        seen.from[name] ??= Date.now() / 1000;
      } else if (out.delete(name)) seen.until[name] = Date.now() / 1000;
      seen.most = Math.max(seen.most, out.size);
    });
    await work().finally(() => child.kill());
    return seen;
  }

  beforeAll(async () => {
    lab = await startLab("rolls", ["cp1", ...WORKERS], ["newer"]);
    stack = await createStack(lab);
    controlPlane = { nodes: lab.nodes("cp1") };
    pool = { nodes: lab.nodes(...WORKERS), maxUnavailable: 2, version: lab.versions[0] };
    await write().up();
    await deploy(stack, ...webServer("web", 4), budget("web", 2));
  });
  afterAll(() => lab?.down());

  test("get another containerd two at a time, each proving itself before the next in its lane", async () => {
    const running = () => onWorkers("readlink /proc/$(systemctl show -P MainPID containerd)/exe");
    const before = await running();
    Object.assign(pool, { componentVersions: { containerd: "2.3.9" }, minReadySeconds: MIN_READY_SECONDS });
    const { most, from, until } = await watchCordons(() => write().up());
    expect(most).toBe(2);
    expect(from.w3 - until.w1).toBeGreaterThan(MIN_READY_SECONDS - 1);
    expect(from.w4 - until.w2).toBeGreaterThan(MIN_READY_SECONDS - 1);
    for (const path of await running()) expect(before).not.toContain(path);
    expect(await cordoned()).toEqual([]);
    expect(stack.outputs.pools.general).toMatchObject({ readyNodes: 4, availableNodes: 4 });
  });

  test("stop at a node whose maintenance fails, and go on with no node maintained twice", async () => {
    delete pool.minReadySeconds;
    pool.maintenance = { revision: "1", script: "test ! -e /root/broken\necho done >>/root/maintained" };
    await lab.ssh("w1", "touch /root/broken");
    expect(await write().fails()).toContain("w1: the maintenance script");
    expect(await cordoned()).toEqual(["w1"]);
    expect(await lab.ssh("w3", "ls /root")).not.toContain("maintained");

    await lab.ssh("w1", "rm /root/broken");
    expect((await watchCordons(() => stack.up())).most).toBeLessThanOrEqual(2);
    expect(await onWorkers("cat /root/maintained")).toEqual(["done", "done", "done", "done"]);
    expect(await cordoned()).toEqual([]);
  });

  test("go one at a time while another is offline", async () => {
    pool.nodes.w4.offline = true;
    pool.maintenance.revision = "2";
    const { most, from } = await watchCordons(() => write().up());
    expect([most, Object.keys(from)]).toEqual([1, ["w1", "w2", "w3"]]);
  });

  test("leave two at a time", async () => {
    pool.nodes = lab.nodes("w1", "w4");
    const printed = await write().up();
    const at = (text) => printed.indexOf(text);
    expect(at("draining w3")).toBeGreaterThan(0);
    expect(at("draining w3")).toBeLessThan(at("removing w2 from the cluster"));
    expect(await readiness(stack)).toEqual(allReady("cp1", "w1", "w4"));
    expect([await traces(lab, "w2"), await traces(lab, "w3")]).toEqual(["", ""]);
    expect(await lab.ssh("w4", "wc -l </root/maintained")).toBe("2");
  });

  test("have their kubeconfig reissued once it has less than 200 days left", async () => {
    const daysLeft = () => {
      const pem = atob(stack.outputs.kubeconfig.match(/client-certificate-data: (\S+)/)[1]);
      return (Date.parse(new X509Certificate(pem).validTo) - Date.now()) / 86_400_000;
    };
    async function reconcileWith(days) {
      await lab.ssh(
        "cp1",
        `kubeadm kubeconfig user --client-name pulumi-kubeadm --org kubeadm:cluster-admins --validity-period ${days * 24}h |
          openssl enc -aes-256-cbc -pbkdf2 -pass "pass:$(sha256sum </etc/kubernetes/pki/ca.key)" >/root/sealed-1 &&
          export KUBECONFIG=/etc/kubernetes/admin.conf && kubectl delete secret -n kube-system pulumi-kubeadm-admin &&
          kubectl create secret generic -n kube-system pulumi-kubeadm-admin --from-file /root/sealed-1`,
      );
      controlPlane.reconcile = `${days} days`;
      await write().up();
      return Math.round(daysLeft());
    }
    expect(await reconcileWith(201)).toBe(201);
    expect(await reconcileWith(199)).toBe(365);
    expect(await readiness(stack)).toEqual(allReady("cp1", "w1", "w4"));
  });

  test.each([
    ["etcd", "experimental-corrupt-check-time", "240m", "not defined: -experimental-corrupt-check-time"],
    ["apiServer", "no-such-flag", "1", "unknown flag: --no-such-flag"],
    ["scheduler", "feature-gates", "LongGone=true", "unrecognized feature gate: LongGone"],
  ])("restart nothing for an upgrade whose %s does not know a setting", async (pod, name, value, cause) => {
    const before = await podsOn(lab, ["cp1"]);
    const upgraded = { version: lab.versions[1], [pod]: { extraArgs: [{ name, value }] } };
    expect(await write(upgraded).fails()).toContain(`${cause}. Remove or replace that in its extraArgs`);
    expect([await podsOn(lab, ["cp1"]), await cordoned()]).toEqual([before, []]);
  });

  test("name the flag that keeps etcd from starting, and not its usage", async () => {
    const printed = await write({ etcd: { extraArgs: [{ name: "snapshot-count", value: "many" }] } }).fails();
    expect(printed).toContain('invalid value "many" for flag -snapshot-count');
    expect(printed).toContain("The change was rolled back on this node");
  });

  test("stay at the old version when an upgrade's API server does not start, and upgrade once that is mended", async () => {
    const [older, newer] = lab.versions;
    Object.assign(controlPlane, { version: newer, apiServer: { extraArgs: [{ name: "event-ttl", value: "soon" }] } });
    const printed = await write().fails();
    expect(printed).toContain('invalid argument "soon" for "--event-ttl"');
    expect(printed).toContain("The change was rolled back on this node");
    const apiVersion = async () => JSON.parse(await stack.kubectl("get", "--raw", "/version")).gitVersion.slice(1);
    expect([await apiVersion(), await kubeletVersion(), await cordoned()]).toEqual([older, older, []]);

    delete controlPlane.apiServer;
    expect(await write().up()).not.toContain("could not try the flags");
    expect([await apiVersion(), await kubeletVersion(), await cordoned()]).toEqual([newer, newer, []]);
    expect(await stack.cli("status")).toMatchObject({ status: 0 });
  });
});

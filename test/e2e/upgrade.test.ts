import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, budget, containersOn, deploy, etcdMembers, readiness, webServer } from "./harness/cluster";
import { upAsPlanned } from "./harness/forecast";
import { startLab } from "./harness/lab";
import { ASK_API, ASK_WEB, DATA, startProbe } from "./harness/probe";
import { createStack } from "./harness/stack";

const MEMBERS = ["cp1", "cp2", "cp3"];

describe("an upgrade of three control-plane nodes and two workers to the next minor", () => {
  let lab, stack, older, newer, probed;
  const write = (version, pool = {}, pools = {}) =>
    stack.write({
      controlPlane: {
        version,
        nodes: lab.nodes(...MEMBERS),
        apiServer: {
          extraArgs: [{ name: "event-ttl", value: "2h" }],
          patch: { metadata: { labels: { patched: "yes" } } },
        },
      },
      pools: {
        general: {
          nodes: lab.nodes("w1", "w2"),
          kubelet: { config: { ...lab.site.kubelet.config, maxPods: 77 } },
          ...pool,
        },
        ...pools,
      },
    });
  const kubelets = async () =>
    (await stack.get("nodes")).items.map((node) => node.status.nodeInfo.kubeletVersion.slice(1));

  beforeAll(async () => {
    lab = await startLab("upgrade", [...MEMBERS, "w1", "w2", "w3"], ["newer"]);
    [older, newer] = lab.versions;
    stack = await createStack(lab);
    await write(older).up();
    await deploy(stack, DATA, ...webServer("web", 2), budget("web", 1));
  });
  afterAll(() => lab?.down());

  test("is refused, with no member changed, where it skips a minor, goes back or puts a pool ahead", async () => {
    const before = await containersOn(lab, MEMBERS);
    expect(await write("1.38.0").fails()).toContain("1.38.0 skips a minor version. Go to 1.37 first");
    expect(await write("1.36.1").fails()).toContain("cannot go back to 1.36.1");
    expect(await write(older, { version: newer }).fails(["preview"])).toContain("upgrade the control plane first");
    expect(await containersOn(lab, MEMBERS)).toEqual(before);
  });

  test("takes a backup and moves the control plane and its add-ons, while a pinned pool stays", async () => {
    probed = await startProbe(stack, "w1", 0.2, { api: ASK_API, web: ASK_WEB });
    const { printed } = await upAsPlanned(write(newer, { version: older }));
    expect(printed.indexOf("backing up etcd")).toBeGreaterThan(0);
    expect(printed.indexOf("backing up etcd")).toBeLessThan(printed.indexOf("restarting etcd"));
    expect(await lab.ssh("cp1", "tar -tzf /var/lib/pulumi-kubeadm/backups/*.tar.gz")).toContain("snapshot.db");
    expect(await kubelets()).toEqual([newer, newer, newer, older, older]);
    expect(await etcdMembers(lab, "cp1")).toEqual(MEMBERS);

    const named = (await lab.ssh("cp1", `kubeadm config images list --kubernetes-version ${newer}`)).split("\n");
    const { items } = await stack.get("pods", "-n", "kube-system", "-l", "tier=control-plane");
    const addOns = (await stack.get("-n", "kube-system", "daemonset/kube-proxy", "deployment/coredns")).items;
    const images = [...items, ...addOns.map(({ spec }) => spec.template)].map(({ spec }) => spec.containers[0].image);
    expect(new Set([...images, stack.outputs.pauseImage])).toEqual(new Set(named));
    const servers = items.filter(({ metadata }) => metadata.labels.patched === "yes");
    expect(servers.map(({ spec }) => spec.containers[0].command.includes("--event-ttl=2h"))).toEqual([
      true,
      true,
      true,
    ]);
  });

  test("is cut off at the second worker, and goes on from there", async () => {
    await write(newer).killAt(/w2: draining w2/);
    await lab.ssh("w2", "systemctl kill -s KILL ssh; systemctl restart ssh");
    expect(await kubelets()).toEqual([newer, newer, newer, newer, older]);

    const printed = await stack.up();
    expect(printed).toContain("w2: upgrading the kubelet");
    expect(printed).not.toMatch(/(w1|cp\d): (draining|restarting|upgrading)/);
    expect(await kubelets()).toEqual(Array(5).fill(newer));
    expect(await readiness(stack)).toEqual(allReady(...MEMBERS, "w1", "w2"));
    const { items } = await stack.get("nodes");
    expect(items.filter(({ spec }) => spec.unschedulable)).toEqual([]);
    expect(items.slice(3).map(({ status }) => status.capacity.pods)).toEqual(["77", "77"]);
  });

  test("failed no request to the Service or to the API", async () => {
    const [web, api] = [await probed("web"), await probed("api")];
    expect(web.asked).toBeGreaterThan(300);
    expect(web.failed).toBe(0);
    expect(api.failed).toBe(0);
    expect(api.gapSeconds).toBeLessThanOrEqual(2);
  });

  test("lets a pool that is a minor behind grow", async () => {
    const late = { nodes: lab.nodes("w3"), version: older };
    await stack.kubectl("delete", "daemonset/probe");
    await write(newer, {}, { late }).up();
    expect(stack.outputs.pools.late.nodes.w3).toMatchObject({ kubeletVersion: `v${older}`, ready: true });
  });
});

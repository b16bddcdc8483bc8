// What previews print and refuse, and what deletionProtection stops, with the real engine on simulated machines.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { simulatedSite } from "../bench/simulated";
import { planLines } from "./harness/forecast";
import { createStack } from "./harness/stack";

const host = (number) => ({ host: `10.78.0.${number}` });
const WORKERS = { w1: host(21), w2: host(22), w3: host(23) };

function program({ kubeadm, pulumi, command }, { ssh, version, plane, pool, poolName = "general", aliases, crashes }) {
  const open = (_, value) => {
    if (value?.$secret) return pulumi.secret(value.$secret);
    return value?.$unknown ? new command.local.Command("new", { create: `printf ${value.$unknown}` }).stdout : value;
  };
  const withOutputs = (args) => JSON.parse(JSON.stringify(args), open);
  const controlPlane = new kubeadm.ControlPlane("main", { ssh, version, ...withOutputs(plane) });
  if (crashes) throw new Error("a mistake");
  if (pool) new kubeadm.WorkerPool(poolName, { ssh, cluster: controlPlane.cluster, ...withOutputs(pool) }, { aliases });
  new command.local.Command("client", { create: "true", stdin: controlPlane.kubeconfig });
  return { plane: controlPlane };
}

describe("a control plane and a pool", () => {
  let site, stack;
  const write = ({ plane = {}, pool = {}, ...rest } = {}) =>
    stack.write(
      {
        ssh: site.ssh,
        version: "1.36.8",
        plane: { nodes: { cp1: host(11), cp2: host(12), cp3: host(13) }, ...plane },
        pool: pool && { nodes: WORKERS, ...pool },
        ...rest,
      },
      program,
    );

  /** The plan for an edit. The preview must log in to no machine. */
  async function plan(edit) {
    const before = site.steps();
    const lines = planLines(await write(edit).pulumi("preview"));
    expect(site.steps()).toEqual(before);
    return lines;
  }

  beforeAll(async () => {
    site = await simulatedSite();
    stack = await createStack(site.lab);
  });
  afterAll(() => site?.lab.down());

  test("are planned to join, and once they have, get no plan", async () => {
    expect(await plan()).toEqual(
      expect.arrayContaining([["w1 (10.78.0.21), w2 (10.78.0.22), w3 (10.78.0.23)", "join"]]),
    );
    await stack.up();
    expect(await stack.pulumi("preview", "--expect-no-changes")).not.toMatch(/(ControlPlane|WorkerPool) "|no plan/);
  });

  test("get a line for a removal, an addition and a setting", async () => {
    const nodes = { w1: WORKERS.w1, w3: WORKERS.w3, w4: host(24) };
    expect(await plan({ pool: { nodes, kubelet: { config: { maxPods: 200 } } } })).toEqual([
      ["w2 (10.78.0.22)", "drain, remove from the cluster, WIPE"],
      ["w4 (10.78.0.24)", "join"],
      ["w1, w3", "restart the kubelet (kubelet.config.maxPods), one at a time"],
    ]);
  });

  test("get no line for settings whose keys are not in order, nor fail on half a setting", async () => {
    const containerdConfig = { oom_score: 1, debug: { level: "info", format: "json" } };
    await write({ pool: { containerdConfig } }).up();
    expect(await plan({ pool: { containerdConfig, drain: { force: true } } })).toEqual([]);
    expect(await plan({ pool: { containerdConfig, httpProxy: { url: { $unknown: "http://proxy" } } } })).toEqual([
      ["w1, w2, w3", "may restart containerd, the kubelet (httpProxy.url is not known yet)"],
    ]);
    await write().up();
  });

  test("say `may` of a value that is not known, and show no secret", async () => {
    const nodes = { ...WORKERS, w3: { host: { $unknown: "10.78.0.33" } }, w4: { host: { $secret: "10.78.0.44" } } };
    expect(await plan({ pool: { nodes } })).toEqual([
      ["w3", expect.stringMatching(/^may be another machine; then the old one \(10.78.0.23\): .*WIPE/)],
      ["w4", "join"],
    ]);
    expect(stack.printed()).not.toContain("10.78.0.44");
  });

  test("have a plan for a pool that is deleted, and none for one that is renamed", async () => {
    expect(await plan({ pool: null })).toEqual([
      ["w1 (10.78.0.21), w2 (10.78.0.22), w3 (10.78.0.23)", "drain, remove from the cluster, WIPE"],
    ]);
    expect(await plan({ poolName: "renamed", aliases: [{ name: "general" }] })).toEqual([]);
  });

  test("are not said to lose a pool that a failing program never came to", async () => {
    expect(await write({ crashes: true }).fails(["preview"])).not.toContain("is deleted");
  });

  test("fail the preview of what `up` would refuse, with every reason", async () => {
    const refused = (edit) => write(edit).fails(["preview"]);
    const both = await refused({ version: "1.36.1", plane: { podSubnet: "10.200.0.0/16" }, pool: null });
    expect(both).toContain(
      'podSubnet is fixed for the life of a cluster, but for adding an IPv6 range. This one has "10.244.0.0/16"',
    );
    expect(both).toContain("version is 1.36.1, and Kubernetes cannot go back from 1.36.8");
    expect(await refused({ pool: { nodes: { w9: WORKERS.w1 } } })).toContain(
      'nodes.w9.host is that of the member "w1"',
    );
  });

  test("keep their kubeconfig in the preview of an edit", async () => {
    const steps = await write({ plane: { labels: { edited: "yes" } } }).plan();
    expect(steps).toContain("update main/settle");
    expect(steps).not.toContain("update client");
    expect(await write({ plane: { externalEndpoint: "api.example.com" } }).plan()).toContain("update client");
  });

  test("show in the list of a `destroy` that machines are wiped, or that they are not", async () => {
    await write({ pool: { wipe: false } }).up();
    const listed = await stack.pulumi("destroy", "--preview-only");
    expect(listed).toContain("main/DELETING-THIS-WIPES-ITS-MACHINES delete");
    expect(listed).toContain("general/deleting-this-leaves-its-machines-unwiped delete");
  });

  describe("with deletionProtection", () => {
    const DESTROY = ["destroy", "--yes", "--skip-preview"];
    const harm = () => site.steps().filter((step) => /^(wipe|retire|remove) /.test(step));

    test("on the pool, refuse its deletion, a `destroy` and an empty list", async () => {
      await write({ pool: { deletionProtection: true } }).up();
      expect(await write({ pool: null }).fails()).toContain("because it is protected");
      expect(await stack.fails(DESTROY)).toContain("because it is protected");
      expect(await write({ pool: { deletionProtection: true, nodes: {} } }).fails()).toContain("nodes is empty");
      expect(harm()).toEqual([]);
    });

    test("on the control plane alone, refuse a `destroy` before the pool's machines are wiped", async () => {
      await write({ plane: { deletionProtection: true } }).up();
      expect(await stack.fails(DESTROY)).toContain("this pool's cluster has deletionProtection");
      expect(harm()).toEqual([]);
    });

    test("still lose one node, and are destroyed once it is off", async () => {
      const nodes = { w1: WORKERS.w1, w2: { ...WORKERS.w2, offline: true } };
      await write({ plane: { deletionProtection: true }, pool: { deletionProtection: true, nodes } }).up();
      expect(harm()).toEqual(["wipe w3"]);
      await write({ pool: { nodes } }).up();
      await stack.destroy();
      expect(harm()).toEqual(expect.arrayContaining(["wipe w1", "wipe cp1"]));
    });
  });
});

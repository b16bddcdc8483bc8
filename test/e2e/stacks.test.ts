import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, containersOn, deploy, lapsed, onNode, pod, readiness, sshLogins, traces } from "./harness/cluster";
import { install, tarball } from "./harness/install";
import { startLab } from "./harness/lab";
import { createStack } from "./harness/stack";

function poolProgram({ pulumi, kubeadm, command, lab }, { nodes, wrapped, protect }) {
  const cluster = new pulumi.StackReference("organization/lab/plane").requireOutput("cluster");
  const first = new command.local.Command("first", { create: "sleep 3; date +%s" });
  const team = wrapped && {
    parent: new pulumi.ComponentResource("team:index:Pool", "team"),
    aliases: [{ parent: pulumi.rootStackResource }],
  };
  const general = new kubeadm.WorkerPool(
    "general",
    { ...lab.site, cluster, nodes },
    { dependsOn: first, protect, ...team },
  );
  return { pools: { general }, outputs: { firstEndedAt: first.stdout } };
}

function twoClusters({ kubeadm, command, lab }, { one, two }) {
  const providers = [new command.Provider("ours")];
  const make = (name, nodes) =>
    new kubeadm.ControlPlane(name, { ...lab.site, ...lab.controlPlane, nodes }, { providers });
  return { plane: make("one", one), outputs: { other: make("two", two).cluster.id } };
}

describe("a control plane and a pool in stacks of their own, on the packed tarball", () => {
  let lab, plane, pool, installedIn;
  const writePool = (options) => pool.write({ nodes: lab.nodes("w1"), ...options }, poolProgram);

  beforeAll(async () => {
    lab = await startLab("stacks", ["cp1", "cp2", "w1"]);
    installedIn = await install(lab, await tarball(lab));
    plane = await createStack(lab, "plane", { installedIn });
    pool = await createStack(lab, "pool", { installedIn });
    await plane.write({ controlPlane: { nodes: lab.nodes("cp1") } }).up();
  });
  afterAll(() => lab?.down());

  test("make one cluster, and the pool waits for what it depends on", async () => {
    await writePool().up();
    expect(await readiness(plane)).toEqual(allReady("cp1", "w1"));
    const firstLogin = await lab.ssh("w1", "journalctl -u ssh -o short-unix -g ^Accepted | head -n 1 | cut -d. -f1");
    expect(Number(firstLogin)).toBeGreaterThanOrEqual(Number(pool.outputs.firstEndedAt));
  });

  test("keep the pool working when every control-plane machine is replaced without its stack having run", async () => {
    await plane.write({ controlPlane: { nodes: lab.nodes("cp1", "cp2") } }).up();
    await plane.write({ controlPlane: { nodes: lab.nodes("cp2") } }).up();
    expect(await traces(lab, "cp1")).toBe("");
    await deploy(plane, pod("proof", onNode("w1")));
    expect(await plane.kubectl("logs", "proof")).toBe("started");
    expect(await lapsed(plane)).not.toContain("w1");
  });

  test("move the pool into a team's component by an alias, with no connection to it", async () => {
    await writePool().up();
    const before = [await sshLogins(lab, "w1"), await containersOn(lab, ["w1"])];
    expect(await writePool({ wrapped: true, protect: true }).up()).not.toMatch(/ (deleted|replaced)/);
    expect([await sshLogins(lab, "w1"), await containersOn(lab, ["w1"])]).toEqual(before);
  });

  test("keep a protected pool from being destroyed", async () => {
    expect(await pool.fails(["destroy", "--yes", "--skip-preview"])).toContain("protect");
    expect(await readiness(plane)).toEqual(allReady("cp2", "w1"));
  });

  test("leave no Node behind when the pool's stack is destroyed first", async () => {
    await writePool({ wrapped: true }).up();
    await pool.destroy();
    expect(await readiness(plane)).toEqual(allReady("cp2"));
    expect(await traces(lab, "w1")).toBe("");
    await plane.destroy();
    expect(await traces(lab, "cp2")).toBe("");
  });

  test("give way to two clusters in one program, on a provider of the user's", async () => {
    const both = await createStack(lab, "both", { installedIn });
    await both.write({ one: { cp: { host: lab.hosts.cp1 } }, two: { cp: { host: lab.hosts.cp2 } } }, twoClusters).up();
    expect(both.outputs.other).not.toBe(both.outputs.cluster.id);
    expect(await both.cli("status")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^one +cp +yes.*\ntwo +cp +yes/m),
    });
    const { deployment } = JSON.parse(await lab.run(["pulumi", "stack", "export"], { cwd: both.cwd }));
    const steps = deployment.resources.filter(({ type }) => type.startsWith("command:"));
    expect(new Set(steps.map(({ provider }) => provider.split("::").at(-2)))).toEqual(new Set(["ours"]));
  });
});

// The components from other languages, through the plugin of the packed package. Each is compared with TypeScript.
import { copyFileSync, cpSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, readiness, traces } from "./harness/cluster";
import { planLines } from "./harness/forecast";
import { install, tarball } from "./harness/install";
import { startLab } from "./harness/lab";
import { createStack } from "./harness/stack";
import { inTypeScript, writePython, writeYaml } from "./languages/programs";
import { addToGo, addToPython, addToYaml } from "./languages/projects";

const PASSWORD = "a registry's password";
let lab, installedIn;

beforeAll(async () => {
  lab = await startLab("languages", ["cp1", "w1"], ["languages", "provider", "ingress"]);
  installedIn = await install(lab, await tarball(lab));
});
afterAll(() => lab?.down());

describe.each([
  ["yaml", addToYaml, writeYaml],
  ["python", addToPython, writePython],
])("a program in %s", (language, addPackage, writeProgram) => {
  let stack, twin;
  const settings = (edits) => ({
    site: { ...lab.site, ssh: { user: lab.site.ssh.user } },
    ...lab.controlPlane,
    member: lab.hosts.cp1,
    worker: lab.hosts.w1,
    labels: { disk_kind: "ssd" },
    ...edits,
  });

  /** Writes the program, and the same in TypeScript. */
  function write(edits = {}) {
    writeProgram(stack.cwd, settings(edits));
    twin.write(settings(edits), inTypeScript);
    return stack;
  }
  const previewInTypeScript = (...flags) =>
    lab.run(["pulumi", "preview", `--stack=${language}`, ...flags], { cwd: twin.cwd });

  async function expectSamePlan(edits, words) {
    const plan = planLines(await write(edits).pulumi("preview")).sort();
    expect(plan.flat().join(" ")).toMatch(words);
    expect(plan).toEqual(planLines(await previewInTypeScript()).sort());
  }

  beforeAll(async () => {
    stack = await createStack(lab, language, { installedIn });
    twin = await createStack(lab, `${language}-twin`, { installedIn });
    await addPackage(lab, stack.cwd);
    for (const [key, input] of Object.entries({ sshKey: lab.site.ssh.privateKey, password: PASSWORD }))
      await lab.run(["pulumi", "config", "set", "--secret", key], { cwd: stack.cwd, input });
    copyFileSync(join(stack.cwd, `Pulumi.${language}.yaml`), join(twin.cwd, `Pulumi.${language}.yaml`));
  });

  test("is refused for a bad argument, with the package's message and no stack trace of it", async () => {
    const printed = await write({ labels: { "a b": "c" } }).fails(["preview"]);
    expect(printed).toContain('WorkerPool "general": nodes.w1.labels["a b"] is not a valid label key');
    expect(printed).not.toMatch(/plugin\.js|node_modules\/@pulumi/);
  });

  test("makes a cluster with a pool, a registry and an ingress, as planned, and keeps its secrets", async () => {
    await expectSamePlan({}, /cp1.*w1.*join/);
    await stack.up();
    expect(await readiness(stack)).toEqual(allReady("cp1", "w1"));
    expect(stack.outputs).toMatchObject({ workerIP: lab.hosts.w1, className: "nginx" });
    expect(stack.outputs.clusterId).toMatch(/^[0-9a-f]{32}$/);
    expect((await stack.get("node/w1")).metadata.labels.disk_kind).toBe("ssd");
    expect(await lab.ssh("w1", "ls /etc/containerd/certs.d")).toContain("registry.example.com");
    expect(await lab.run(["curl", "-so/dev/null", "-w%{http_code}", `http://${lab.hosts.w1}`])).toBe("404");

    const kept = readFileSync(stack.stateFile, "utf8") + stack.printed();
    for (const secret of [PASSWORD, lab.site.ssh.privateKey.split("\n")[2], "client-key-data"])
      expect(kept).not.toContain(secret);
    expect(await stack.command("status")).toContain("w1");
  });

  test("changes nothing when run again from another folder, with another copy of the package", async () => {
    const elsewhere = join(lab.folder, `elsewhere-${language}`);
    cpSync(stack.cwd, elsewhere, { recursive: true, verbatimSymlinks: true });
    rmSync(join(elsewhere, "node_modules"));
    await lab.run(["cp", "-al", join(installedIn, "node_modules"), elsewhere]);
    renameSync(installedIn, `${installedIn}-away`);
    try {
      await lab.run(["pulumi", "up", "--yes", "--expect-no-changes", `--stack=${language}`], { cwd: elsewhere });
    } finally {
      renameSync(`${installedIn}-away`, installedIn);
    }
  });

  test("has the resources that the program in TypeScript has", async () => {
    const { steps } = JSON.parse(await previewInTypeScript("--json"));
    const changes = steps.filter(({ op }) => op !== "same").map(({ op, urn }) => `${op} ${urn.split("::")[2]}`);
    expect(changes.filter((change) => change !== "delete pulumi:providers:pulumi-kubeadm")).toEqual([]);
    expect(await previewInTypeScript()).toMatch(/ [4-9]\d unchanged/);
  });

  test("plans an upgrade, and the deletion of a pool, as TypeScript does", async () => {
    await expectSamePlan({ version: lab.versions[1] }, /cp1.*upgrade.*w1.*drain/);
    await expectSamePlan({ worker: undefined }, /w1.*WIPE/);
  });

  test("does not plan the deletion of a pool that it has refused", async () => {
    const printed = await write({ maxUnavailable: 0 }).fails(["preview"]);
    expect(printed).toContain("maxUnavailable must be a whole number");
    expect(printed).not.toContain("is deleted");
  });

  test("wipes its machines in a destroy, which drains nothing and needs no API", async () => {
    await lab.ssh("cp1", "rm /etc/kubernetes/manifests/kube-apiserver.yaml");
    expect(await write().destroy()).not.toContain("draining");
    expect([await traces(lab, "cp1"), await traces(lab, "w1")]).toEqual(["", ""]);
  });
});

test("a program in Go compiles against the generated SDK", async () => {
  const { cwd } = await createStack(lab, "go", { installedIn });
  const run = await addToGo(lab, cwd);
  await run("go", "build", "-mod=mod", "-o", "program", ".");
  expect(existsSync(join(cwd, "program"))).toBe(true);
});

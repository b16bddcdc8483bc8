// Some steps run from the installed package, and must find it however the project is laid out. Machines are simulated.
import { appendFileSync, cpSync, mkdirSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { FIRST_SET, NEWEST_SET } from "../../lib/releases/pins";
import { simulatedSite } from "../bench/simulated";
import { checkout } from "./harness/process";

const UP = ["up", "--yes", "--skip-preview"];

describe("a project", () => {
  let site, program;
  const pulumi = (cwd, ...args) => site.lab.run(["pulumi", ...args, "--non-interactive"], { cwd });

  /** With a copy of the package of its own. */
  function project(name, files) {
    const folder = join(site.lab.folder, name);
    const installed = join(folder, "node_modules/pulumi-kubeadm");
    for (const part of ["dist", "package.json"])
      cpSync(join(checkout, part), join(installed, part), { recursive: true });
    symlinkSync(join(checkout, "node_modules"), join(installed, "node_modules"));
    symlinkSync(join(checkout, "node_modules/@pulumi"), join(folder, "node_modules/@pulumi"));
    mkdirSync(join(folder, "src"));
    for (const [path, text] of Object.entries({ "package.json": "{}", ...files }))
      writeFileSync(join(folder, path), text);
    return folder;
  }

  beforeAll(async () => {
    site = await simulatedSite();
    const args = { version: site.lab.versions[0], ssh: site.ssh, nodes: { cp1: { host: "10.78.0.1" } } };
    program = `new (require("pulumi-kubeadm").ControlPlane)("main", ${JSON.stringify(args)})`;
  });
  afterAll(() => site?.lab.down());

  test("has its program in a subfolder, shows no change once moved or installed by pnpm, and is prepared again by another version", async () => {
    const first = project("a folder", {
      "Pulumi.yaml": "name: moved\nruntime: nodejs\nmain: src/\n",
      "src/index.js": program,
    });
    await pulumi(first, "stack", "init", "test");
    expect(await pulumi(first, "up", "--yes", "--skip-preview")).toContain("main/settle created");

    const second = join(site.lab.folder, "state/elsewhere");
    renameSync(first, second);
    await pulumi(second, "preview", "--stack=test", "--expect-no-changes");
    const { resources } = JSON.parse(await pulumi(second, "stack", "export", "--stack=test")).deployment;
    const commands = resources.flatMap(({ inputs }) => inputs?.interpreter ?? []);
    expect(commands).toContain("node");
    expect(commands.join(" ")).not.toMatch(/node_modules|dist\//);

    // As pnpm lays it out: a link to a folder whose name changes with the versions of the peers.
    const [linked, stored] = ["pulumi-kubeadm", ".pnpm/pulumi-kubeadm@0.1.0_peers"].map((path) =>
      join(second, "node_modules", path),
    );
    mkdirSync(join(second, "node_modules/.pnpm"));
    renameSync(linked, stored);
    symlinkSync(stored, linked);
    await pulumi(second, "preview", "--stack=test", "--expect-no-changes");
    writeFileSync(join(second, "node_modules/pulumi-kubeadm/dist/digest"), "newer");
    expect(await pulumi(second, "up", "--stack=test", "--yes", "--skip-preview")).toContain("main/cp1/prepare updated");
  });

  describe("whose machines are other resources", () => {
    let folder;
    const write = (...names) =>
      writeFileSync(
        join(folder, "index.js"),
        `const { local } = require("@pulumi/command");
        const machine = (name) => new local.Command(name, {
          create: name.endsWith("9") ? "exit 1" : "printf 10.78." + name.length + "." + name.at(-1),
          delete: "touch ended-" + name,
        });
        const nodes = (role) => Object.fromEntries(
          ${JSON.stringify(names)}.filter((name) => name.startsWith(role)).map((name) => [name, { host: machine(name).stdout }]));
        const { ControlPlane, WorkerPool } = require("pulumi-kubeadm");
        const site = ${JSON.stringify({ ssh: site.ssh })};
        const { cluster } = new ControlPlane("main", { ...site, version: "${site.lab.versions[0]}", nodes: nodes("cp") });
        new WorkerPool("general", { ...site, cluster, nodes: nodes("w") });`,
      );
    const ended = () => readdirSync(folder).filter((name) => name.startsWith("ended-"));

    beforeAll(async () => {
      folder = project("flags", { "Pulumi.yaml": "name: flags\nruntime: nodejs\n" });
      await pulumi(folder, "stack", "init", "test");
    });

    test("can make the machines with --target before there is a cluster, and says why not only some", async () => {
      write("cp1", "cp2", "w1");
      await expect(pulumi(folder, ...UP, "--target=**::cp1")).rejects.toThrow("its Output has no value. With --target");
      expect(await pulumi(folder, ...UP, "--target=**::cp*", "--target=**::w1")).toContain("cp2 created");
      expect(await pulumi(folder, ...UP)).toContain("main/settle created");
    });

    test("loses none to --continue-on-error, when the machine that is to replace one cannot be made", async () => {
      write("cp1", "cp9", "w1");
      await expect(pulumi(folder, ...UP, "--continue-on-error")).rejects.toThrow("cp9 **creating failed**");
      write("cp1", "cp2", "w9");
      await expect(pulumi(folder, ...UP, "--continue-on-error")).rejects.toThrow("nothing is deleted in this run");
      expect(ended()).toEqual([]);
    });

    test("loses nothing, and does not succeed, when the program's connection to Pulumi breaks", async () => {
      write("cp1", "cp2", "w1");
      appendFileSync(
        join(folder, "index.js"),
        `cluster.id.apply(() => setImmediate(() => {
          const port = Number(process.env.PULUMI_NODEJS_MONITOR.split(":").at(-1));
          for (const socket of process._getActiveHandles()) if (socket.remotePort === port) socket.resetAndDestroy();
        }));`,
      );
      const failure = await pulumi(folder, ...UP).catch(({ message }) => message);
      expect(failure).toContain('The program ended before ControlPlane "main" and WorkerPool "general" had finished');
      expect(failure).not.toMatch(/deleting|deleted \(/);
    });

    test("takes --target and `destroy --run-program` while a listed node has never been applied", async () => {
      write("cp1", "cp2", "cp3", "w1");
      await pulumi(folder, ...UP, "--target=**::cp3");
      await pulumi(folder, "destroy", "--yes", "--skip-preview", "--run-program");
      expect(ended()).toEqual(["ended-cp1", "ended-cp2", "ended-cp3", "ended-w1"]);
    });
  });

  test("keeps its defaults through a refresh, a failed upgrade, a new parent and a replacement, and takes the newest with an upgrade", async () => {
    const folder = project("defaults", { "Pulumi.yaml": "name: defaults\nruntime: nodejs\n" });
    const [older, newer] = site.lab.versions;
    const write = (options, more) => {
      const args = { version: older, ssh: site.ssh, nodes: { cp1: { host: "10.78.9.1" } }, ...more };
      const plane = `new (require("pulumi-kubeadm").ControlPlane)("main", ${JSON.stringify(args)}, ${options})`;
      writeFileSync(join(folder, "index.js"), `exports.set = ${plane}.cluster.defaults;`);
    };
    const setAfterUp = async () => {
      await pulumi(folder, ...UP);
      return pulumi(folder, "stack", "output", "set");
    };
    await pulumi(folder, "stack", "init", "test");
    write("{}", { defaults: FIRST_SET });
    await pulumi(folder, ...UP);

    // With remembered host keys, the run would stop earlier, at the first contact with this port.
    write("{}", { version: newer, rememberHostKeys: false, nodes: { cp1: { host: "10.78.9.1", ssh: { port: 1 } } } });
    await expect(pulumi(folder, ...UP)).rejects.toThrow("prepare");
    write("{}", {});
    await pulumi(folder, "refresh", "--yes", "--skip-preview", "--run-program");
    expect(await setAfterUp()).toBe(FIRST_SET);

    const parent = 'new (require("@pulumi/pulumi").ComponentResource)("my:index:Site", "site")';
    const moved = `{ parent: ${parent}, aliases: [{ parent: undefined }] }`;
    write(moved, {});
    expect(await setAfterUp()).toBe(FIRST_SET);
    await pulumi(folder, ...UP, "--replace=**ControlPlane::main");
    expect(await setAfterUp()).toBe(FIRST_SET);
    write(moved, { version: newer });
    expect(await setAfterUp()).toBe(NEWEST_SET);
  });

  test("is an inline program of the Automation API", async () => {
    const folder = project("inline", {
      "deploy.js": `const { LocalWorkspace } = require("@pulumi/pulumi/automation");
        const program = async () => ({ id: ${program}.cluster.id });
        LocalWorkspace.createStack({ projectName: "inline", stackName: "test", program })
          .then((stack) => stack.up())
          .then(({ outputs }) => console.log(outputs.id.value));`,
    });
    expect(await site.lab.run(["node", "deploy.js"], { cwd: folder })).toMatch(/^[0-9a-f]{32}$/);
  });
});

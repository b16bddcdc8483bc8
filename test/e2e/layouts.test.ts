// Some steps run from the installed package, and must find it however the project is laid out. Machines are simulated.
import { cpSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { simulatedSite } from "../bench/simulated";
import { checkout } from "./harness/process";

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

  test("has its program in a subfolder, shows no change once moved, and is prepared again by another version", async () => {
    const first = project("a folder", {
      "Pulumi.yaml": "name: moved\nruntime: nodejs\nmain: src/\n",
      "src/index.js": program,
    });
    await pulumi(first, "stack", "init", "test");
    expect(await pulumi(first, "up", "--yes", "--skip-preview")).toContain("main/settle created");

    const second = join(site.lab.folder, "state/elsewhere");
    renameSync(first, second);
    await pulumi(second, "preview", "--stack=test", "--expect-no-changes");
    writeFileSync(join(second, "node_modules/pulumi-kubeadm/dist/digest"), "newer");
    expect(await pulumi(second, "up", "--stack=test", "--yes", "--skip-preview")).toContain("main/cp1/prepare updated");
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

// Gives a project the package's SDK. These commands download libraries, so they run outside the lab's network.
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, start, succeeded } from "../harness/process";
import { editProject } from "./programs";

const PLUGIN = "./node_modules/pulumi-kubeadm/plugin";
const PACKAGES = { packages: { "pulumi-kubeadm": PLUGIN } };
const SCHEMA = "./node_modules/pulumi-kubeadm/dist/schema.json";
const SDK = "sdks/pulumi-kubeadm";

/**
 * `pulumi package add` needs current language hosts, so LAB_TOOLS must name the folder of an installed Pulumi.
 * With the lab's own hosts, which are older, its steps are taken one by one.
 */
async function toolsIn(lab, cwd) {
  const pairs = (await lab.run(["printenv", "-0"])).split("\0").map((line) => line.split(/=(.*)/s));
  const env = { ...process.env, ...Object.fromEntries(pairs.filter(([name]) => /^(PATH|PULUMI_.*)$/.test(name))) };
  const run = async (command, ...args) => (await succeeded(start(command, args, { cwd, env }))).stdout;
  const hasCurrentHosts = (await run("sh", "-c", "command -v pulumi-language-go || true")) !== "";
  console.log(`The package is added ${hasCurrentHosts ? "with `pulumi package add`" : "step by step"}.`);
  return { run, hasCurrentHosts, add: () => run("pulumi", "package", "add", PLUGIN) };
}

export async function addToYaml(lab, folder) {
  const { hasCurrentHosts, add } = await toolsIn(lab, folder);
  editProject(folder, { runtime: "yaml" });
  if (hasCurrentHosts) return add();
  editProject(folder, PACKAGES);
}

export async function addToPython(lab, folder) {
  const { run, hasCurrentHosts, add } = await toolsIn(lab, folder);
  editProject(folder, { runtime: { name: "python", options: { virtualenv: "venv" } } });
  writeFileSync(join(folder, "requirements.txt"), "pulumi==3.248.0\n");
  await run("python3", "-m", "venv", "venv");
  if (hasCurrentHosts) return add();
  await run("pulumi", "package", "gen-sdk", SCHEMA, "--language=python", "--local", `--out=${SDK}`);
  await run("venv/bin/pip", "install", "-r", "requirements.txt", `./${SDK}/python`);
  editProject(folder, PACKAGES);
}

/** Returns a function that runs a command in the project. */
export async function addToGo(lab, folder) {
  const { run, hasCurrentHosts, add } = await toolsIn(lab, folder);
  const module = join(checkout, "test/lab/programs/pulumi-language-yaml");
  editProject(folder, { runtime: "go" });
  copyFileSync(join(__dirname, "main.go"), join(folder, "main.go"));
  // That module pins a version of Pulumi's SDK, and of all that it needs.
  for (const file of ["go.mod", "go.sum"]) copyFileSync(join(module, file), join(folder, file));
  if (hasCurrentHosts) {
    await add();
  } else {
    await run("go", "mod", "edit", "-module=example.com/pulumi-kubeadm");
    await run("generate-go-sdk", SCHEMA, "sdk/go");
  }
  return run;
}

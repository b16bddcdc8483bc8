import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { compileFunction } from "node:vm";
import * as pulumi from "@pulumi/pulumi";
import { waitForRPCs } from "@pulumi/pulumi/runtime/settings";
import { transformSync } from "esbuild";
import fc from "fast-check";
import ts from "typescript";
import { describe, expect, it } from "vitest";
import * as kubeadm from "../../../lib";
import { literal } from "../../../lib/cli/import/project/literals";
import { writeProject } from "../../../lib/cli/import/project/write";
import { folderWith, projectIn, SAMPLES } from "./importing";

async function written(name, folder = folderWith()) {
  const project = await projectIn(folder, name);
  const out = join(folder, `out-${name.replace(/\W/g, "-")}`);
  writeProject(project, out);
  return { project, out, text: readFileSync(join(out, "index.ts"), "utf8") };
}

it("writes a short program that says once what the components share", async () => {
  await expect((await written("kubeone.yaml")).text).toMatchFileSnapshot("golden/kubeone.txt");
});

it("writes programs that compile under their own strict settings", async () => {
  const folder = folderWith();
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  const outs = await Promise.all(SAMPLES.map(async (name) => (await written(name, folder)).out));
  const { compilerOptions } = JSON.parse(readFileSync(join(outs[0], "tsconfig.json"), "utf8"));
  const { options } = ts.convertCompilerOptionsFromJson(compilerOptions, folder);
  const paths = { "pulumi-kubeadm": [resolve("dist/index.d.ts")] };
  const program = ts.createProgram(
    outs.map((out) => join(out, "index.ts")),
    { ...options, paths, types: ["node"] },
  );
  expect(options.strict).toBe(true);
  expect(ts.getPreEmitDiagnostics(program).map(({ messageText }) => messageText)).toEqual([]);
});

const CONFIG = {
  httpProxyUrl: "http://a:b@proxy.example.com",
  ageKey: "AGE-SECRET-KEY-1GFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPQ4EGAEX",
};

it.each([
  ["cluster.yml", ["shop/cp1", "shop/cp2", "workers/w1"]],
  ["kubeone.yaml", ["depot/one", "workers/two"]],
  ["k0sctl.yaml", ["attic/cp1", "workers/big-box"]],
  ["kubespray/inventory.ini", ["plant-example/cp1", "workers/node01", "workers/node02"]],
])("previews the program for %s, once the config that its report names is set", async (name, machines) => {
  const { project, out, text } = await written(name);
  const names = [];
  const newResource = ({ name }) => ({ id: void names.push(name), state: {} });
  await pulumi.runtime.setMocks({ newResource, call: ({ inputs }) => inputs }, project.name, "dev", true);
  pulumi.runtime.setAllConfig(
    Object.fromEntries(project.config.map(({ name }) => [`${project.name}:${name}`, CONFIG[name] ?? "word"])),
  );
  // Pulumi runs a program in its own folder.
  const own = {
    "pulumi-kubeadm": kubeadm,
    "node:fs": { readFileSync: (path, encoding) => readFileSync(resolve(out, path), encoding) },
  };
  const require = (name) => own[name] ?? createRequire(resolve("package.json"))(name);
  compileFunction(transformSync(text, { loader: "ts", format: "cjs" }).code, ["require", "module"])(require, {});
  await waitForRPCs();
  expect(names.filter((name) => name.endsWith("/prepare")).sort()).toEqual(machines.map((one) => `${one}/prepare`));
});

it.each(SAMPLES)("puts no secret of %s in any file", async (name) => {
  const { out, project } = await written(name);
  const texts = readdirSync(out).map((file) => readFileSync(join(out, file), "utf8"));
  expect(texts).toHaveLength(6);
  expect([...texts, JSON.stringify(project)].join("\n")).not.toMatch(/hidden-|PRIVATE KEY/);
});

it("takes a key that is in the file from the stack's config", async () => {
  const file = "nodes: [{address: a, role: [controlplane], ssh_key: hidden-key}]";
  const { text } = await written("file", folderWith({ file }));
  expect(text).toContain('privateKey: config.requireSecret("sshPrivateKey")');
});

it("writes any text and any key so that it stays that text", () => {
  const pieces = fc.constantFrom('"', "'", "`", "\\", "\n", "\u2028", "\u202e", "${", "*/", "...", "__proto__", "a");
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: pieces, maxLength: 4 }));
  const property = fc.property(fc.array(fc.tuple(text, fc.oneof(text, fc.array(text)))), (entries) => {
    const value = Object.fromEntries(entries);
    expect(Object.entries(compileFunction(`return ${literal(value)}`)())).toEqual(Object.entries(value));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

describe("the command", () => {
  const run = (cwd, ...args) =>
    spawnSync(process.execPath, [resolve("dist/cli.js"), "import", ...args], { cwd, encoding: "utf8" });

  it("writes into a folder with the cluster's name, and never into it again", () => {
    const folder = folderWith();
    const { status, stdout } = run(folder, "cluster.yml");
    expect(status).toBe(0);
    expect(stdout).toMatch(/^This RKE1 cluster must be rebuilt[\s\S]*pulumi config set --secret registryPassword/);
    const before = readFileSync(join(folder, "shop/index.ts"), "utf8");
    for (const args of [["cluster.yml"], ["k0sctl.yaml", "--out", "shop"], ["k0sctl.yaml", "--out", "shop/index.ts"]]) {
      expect(run(folder, ...args)).toMatchObject({ status: 1, stderr: expect.stringMatching(/nothing was written/) });
    }
    expect(readFileSync(join(folder, "shop/index.ts"), "utf8")).toBe(before);
  });

  it("prints the arguments as JSON, and depends on the copy of the package that ran", () => {
    const folder = folderWith();
    const printed = JSON.parse(run(folder, "kubeone.yaml", "--json", "-o", "new/place").stdout);
    expect(printed).toMatchObject({
      version: 1,
      verdict: "adopt",
      controlPlane: { args: { adopt: true } },
      config: [{ name: "httpProxyUrl", secret: true }],
    });
    const { dependencies } = JSON.parse(readFileSync(join(folder, "new/place/package.json"), "utf8"));
    expect(resolve(folder, "new/place", dependencies["pulumi-kubeadm"].replace("file:", ""))).toBe(resolve("."));
  });

  it.each([[[]], [["cluster.yml", "--from", "127.0.0.1"]], [["cluster.yml", "--user", "me"]]])(
    "refuses the command line %j",
    (args) => {
      expect(run(folderWith(), ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining("--from") });
    },
  );
});

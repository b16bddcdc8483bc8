import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import manifest from "../../../package.json";

/** Runs the `prepare` script in a clone, as an example's install does. Its npm only notes what it is asked. */
function prepare({ installed = false, npmStatus = 0 } = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "fresh-clone-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync("tools", join(cwd, "tools"), { recursive: true });
  if (installed) mkdirSync(join(cwd, "node_modules"));
  writeFileSync(join(cwd, "npm"), `#!/bin/sh\necho "$*" >>calls\nexit ${npmStatus}\n`, { mode: 0o755 });
  const env = { ...process.env, PATH: `${cwd}:${process.env.PATH}` };
  const { status } = spawnSync(manifest.scripts.prepare, { cwd, env, shell: true });
  return { status, calls: readFileSync(join(cwd, "calls"), "utf8").trim().split("\n") };
}

const INSTALL = expect.stringMatching(/^ci .*--include=dev .*--ignore-scripts/);
const BUILD = "run -s build";

it("installs the build's tools before it builds a fresh clone", () => {
  expect(prepare()).toEqual({ status: 0, calls: [INSTALL, BUILD] });
});

it("leaves what is installed alone", () => {
  expect(prepare({ installed: true })).toEqual({ status: 0, calls: [BUILD] });
});

it("fails with an install that fails", () => {
  expect(prepare({ npmStatus: 1 })).toEqual({ status: 1, calls: [INSTALL] });
});

/** The projects under a folder, without looking into what they have installed. */
function projectsIn(folder) {
  if (existsSync(join(folder, "package.json"))) return [folder];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => projectsIn(join(folder, name)));
}

it.each(projectsIn("examples"))("gives %s a copy of this package, and peers in its ranges", (example) => {
  const { "pulumi-kubeadm": source, ...peers } = JSON.parse(
    readFileSync(join(example, "package.json"), "utf8"),
  ).dependencies;
  expect(resolve(example, source.replace("file:", ""))).toBe(resolve("."));
  expect(manifest.peerDependencies).toMatchObject(peers);
  expect(readFileSync(join(example, ".npmrc"), "utf8")).toMatch(/^install-links=true$/m);
});

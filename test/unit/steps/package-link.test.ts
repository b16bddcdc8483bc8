import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { linkPackage, packageInterpreter } from "../../../lib/cluster/commands/package-link";
import { builtFile } from "../../../lib/package-files";

vi.mock("../../../lib/package-files", { spy: true });

let root, claim;
const links = [];
beforeEach(() => {
  root = mkdtempSync("/tmp/package-link-");
  claim = root;
  vi.stubEnv("TMPDIR", root);
});
afterEach(() => {
  for (const link of links.splice(0)) rmSync(link, { force: true });
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

/** Runs a program from a copy of the package in `folder`, as far as the link. That copy's steps print the folder. */
function runProgramFrom(folder, ofClaim = claim) {
  mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(root, folder, "from-package.js"), `process.stdout.write(${JSON.stringify(folder)})`);
  vi.mocked(builtFile).mockImplementation((name) => join(root, folder, name));
  links.push(`/tmp/pulumi-kubeadm-${process.getuid()}-${packageInterpreter(ofClaim).at(-1)}`);
  expect(linkPackage(ofClaim)).toBeUndefined();
  return packageInterpreter(ofClaim);
}

const runStep = ([, ...args], TMPDIR = root) =>
  spawnSync(process.execPath, [...args, "prepare"], { env: { TMPDIR }, encoding: "utf8" });

it("gives a step the same input in every checkout, and runs the copy of the latest program", () => {
  const first = runProgramFrom("shop/node_modules/pulumi-kubeadm");
  const second = runProgramFrom("ci/node_modules/.pnpm/pulumi-kubeadm@0.1.0_peers");
  expect(second).toEqual(first);
  expect(second.join(" ")).not.toMatch(/node_modules|package-link-/);
  expect(runStep(second).stdout).toBe("ci/node_modules/.pnpm/pulumi-kubeadm@0.1.0_peers");
});

it("keeps apart the copies of two stacks that run at once", () => {
  const steps = [runProgramFrom("one"), runProgramFrom("other", `${claim} of another stack`)];
  expect(steps.map((step) => runStep(step).stdout)).toEqual(["one", "other"]);
});

it("is found by a step that has another TMPDIR than the program", () => {
  expect(runStep(runProgramFrom("shop"), join(root, "elsewhere")).stdout).toBe("shop");
});

it("says what to do when the link, or the copy behind it, is gone", () => {
  const step = runProgramFrom("shop");
  rmSync(join(root, "shop"), { recursive: true });
  expect(runStep(step)).toMatchObject({ status: 1, stderr: expect.stringContaining("Run pulumi up again") });
});

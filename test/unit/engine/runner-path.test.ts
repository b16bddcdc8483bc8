import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { runnerPath } from "../../../lib/cluster/commands/package-link";
import { builtFile } from "../../../lib/package-files";

vi.mock("../../../lib/package-files");

const PACKAGE = "node_modules/pulumi-kubeadm";
const RUNNER = `${PACKAGE}/dist/runner.js`;
const stored = (peers) => `shop/node_modules/.pnpm/pulumi-kubeadm@0.1.0_${peers}/${PACKAGE}`;

let root;
beforeEach(() => {
  root = realpathSync(mkdtempSync(join(tmpdir(), "runner-path-")));
  vi.stubEnv("PULUMI_NODEJS_MONITOR", "set by the CLI");
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

/** Puts a copy of the package in `folder`. The latest copy is the one that runs. */
function install(folder) {
  mkdirSync(join(root, folder, "dist"), { recursive: true });
  writeFileSync(join(root, folder, "dist/runner.js"), "");
  vi.mocked(builtFile).mockImplementation((name) => join(root, folder, "dist", name));
  return folder;
}

function link(path, target) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  rmSync(join(root, path), { force: true });
  symlinkSync(join(root, target), join(root, path));
}

function pathFrom(project) {
  vi.spyOn(process, "cwd").mockReturnValue(join(root, project));
  return runnerPath();
}

describe("with pnpm, the runner's path", () => {
  it("stays the same when a peer is updated", () => {
    for (const peers of ["old", "new"]) {
      link(`shop/${PACKAGE}`, install(stored(peers)));
      expect(pathFrom("shop")).toBe(RUNNER);
    }
  });

  it("is found above the program's folder", () => {
    link(`shop/${PACKAGE}`, install(stored("peers")));
    expect(pathFrom("shop/stacks/prod")).toBe(`../../${RUNNER}`);
  });

  it("stays inside the project when the store is outside it", () => {
    link(`shop/${PACKAGE}`, install(`store/0a1b/${PACKAGE}`));
    expect(pathFrom("shop")).toBe(RUNNER);
  });

  it("names no peer where only another package depends on ours", () => {
    link(`shop/node_modules/.pnpm/${PACKAGE}`, install(stored("peers")));
    expect(pathFrom("shop")).toBe(`node_modules/.pnpm/${RUNNER}`);
  });

  it("is absolute in an inline program", () => {
    vi.stubEnv("PULUMI_NODEJS_MONITOR", undefined);
    link(`shop/${PACKAGE}`, install(stored("peers")));
    expect(pathFrom("shop")).toBe(join(root, "shop", RUNNER));
  });

  it("never leads to another copy, or through a broken link", () => {
    link(`shop/stacks/prod/${PACKAGE}`, "gone");
    link(`shop/stacks/${PACKAGE}`, install(stored("other")));
    link(`shop/${PACKAGE}`, install(stored("ours")));
    expect(pathFrom("shop/stacks/prod")).toBe(`../../${RUNNER}`);
  });

  it("is the real one where no link leads to it", () => {
    install(stored("peers"));
    expect(pathFrom("shop")).toBe(`node_modules/.pnpm/pulumi-kubeadm@0.1.0_peers/${RUNNER}`);
  });
});

describe("with npm, the runner's path is the real one, as stacks have stored it,", () => {
  it("in a project and below it", () => {
    install(`shop/${PACKAGE}`);
    expect([pathFrom("shop"), pathFrom("shop/infra")]).toEqual([RUNNER, `../${RUNNER}`]);
  });

  it("for a copy under another package", () => {
    install(`shop/${PACKAGE}`);
    install(`shop/node_modules/platform/${PACKAGE}`);
    expect(pathFrom("shop")).toBe(`node_modules/platform/${RUNNER}`);
  });

  it("for a linked checkout", () => {
    link(`shop/${PACKAGE}`, install("pulumi-kubeadm"));
    expect(pathFrom("shop")).toBe("../pulumi-kubeadm/dist/runner.js");
  });

  it("where all of node_modules is a link", () => {
    install(`cache/${PACKAGE}`);
    link("shop/node_modules", "cache/node_modules");
    expect(pathFrom("shop")).toBe(`../cache/${RUNNER}`);
  });
});

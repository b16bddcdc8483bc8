// What version 0.1.0 left on machines.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { checkArchive } from "../../../lib/cli/archive";
import { shell } from "../scripts/shell";
import { CLUSTER_ID, CONTROL_PLANE, fixture, fixturePath, NONCES, POOL } from "./fixtures";

describe("a stored marker", () => {
  const FIELDS = ["nonce", "owner", "name", "role", "ip", "claims", "state"];
  const w1 = { nonce: NONCES.w1, owner: POOL.owner, name: "w1", role: "worker", ip: "192.0.2.21" };
  const cp1 = { nonce: NONCES.cp1, owner: CONTROL_PLANE.owner, name: "cp1", role: "control-plane", ip: "192.0.2.11" };

  function machineWith(marker) {
    const machine = shell();
    mkdirSync(join(machine.folder, "state"));
    writeFileSync(join(machine.folder, "state/marker"), marker);
    return machine;
  }

  it.each([
    ["blank", { ...w1, claims: POOL.claim, state: "blank" }],
    ["worker", { ...w1, claims: `${POOL.claim} afc370fde33b8c61d4267bc3ee1c35cc`, state: "member" }],
    ["control-plane", { ...cp1, claims: CONTROL_PLANE.claim, state: "member" }],
  ])("of a %s machine says whose it is", (kind, expected) => {
    const { run } = machineWith(fixture(`marker-${kind}.txt`));
    const values = run(`read_marker; for field; do echo "\${MARKER[$field]}"; done`, ...FIELDS).split("\n");
    expect(Object.fromEntries(FIELDS.map((field, index) => [field, values[index]]))).toEqual(expected);
  });

  it("is refused in an unknown format", () => {
    const { folder, attempt } = machineWith(fixture("marker-worker.txt").replace("format=1", "format=99"));
    expect(attempt("read_marker").status).toBe(1);
    expect(readFileSync(join(folder, "work/failure"), "utf8")).toMatch(/format "99".*Update the package/);
  });
});

it("a stored CA gives its cluster the same identity", () => {
  expect(shell().run("PKI=$1 CLUSTER_ID_FILE=none; cluster_id", fixturePath("."))).toBe(CLUSTER_ID);
});

describe("a stored backup", () => {
  it("is whole, and names its cluster and version", () => {
    expect(checkArchive(fixturePath("backup.tar.gz"))).toEqual({ cluster: CLUSTER_ID, version: "1.37.3" });
  });

  it("is refused in an unknown format", () => {
    const { folder: cwd } = shell();
    execFileSync("tar", ["-xzf", fixturePath("backup.tar.gz")], { cwd });
    writeFileSync(join(cwd, "format"), "99\n");
    execFileSync("tar", ["-czf", "newer.tar.gz", "format", "cluster", "version", "snapshot.db", "pki"], { cwd });
    expect(() => checkArchive(join(cwd, "newer.tar.gz"))).toThrow("Update pulumi-kubeadm");
  });
});

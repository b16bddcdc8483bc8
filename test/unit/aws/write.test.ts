import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { generateAwsMachines } from "../../../lib/aws/manifests/generate";
import { loadAwsMachines } from "../../../lib/aws/manifests/load";
import { writeAwsMachines } from "../../../lib/aws/manifests/write";
import { anyMachines, machine, manifestText, pool, scratch } from "./fixtures";

describe("generateAwsMachines", () => {
  it("pads the names and takes the subnets in turn", () => {
    expect(generateAwsMachines(pool)).toStrictEqual({
      "w-001": machine,
      "w-002": { ...machine, subnet: "b" },
      "w-003": machine,
    });
  });

  it("keeps every earlier machine at a larger count, and the names sort in order", () => {
    const count = fc.integer({ min: 0, max: 999 });
    const property = fc.property(count, count, (a, b) => {
      const fewer = Object.entries(generateAwsMachines({ ...pool, count: Math.min(a, b) }));
      const more = generateAwsMachines({ ...pool, count: Math.max(a, b) });
      expect(Object.entries(more).slice(0, fewer.length)).toEqual(fewer);
      expect(Object.keys(more)).toEqual(Object.keys(more).sort());
      expect(Object.keys(more)).toHaveLength(Math.max(a, b));
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("lists all its problems at once", () => {
    const args = { ...pool, namePrefix: "W", count: 1000, ami: "latest", subnets: [] };
    expect(() => generateAwsMachines(args)).toThrow(
      /4 problems.*namePrefix.*count.*999.*ami is "latest".*subnets must not be empty/s,
    );
  });
});

describe("writeAwsMachines", () => {
  it("writes what loads back the same, absent and empty apart", () => {
    const property = fc.property(anyMachines, (machines) => {
      const dir = scratch();
      writeAwsMachines(dir, machines);
      // As entries, because toStrictEqual trips over a machine named "constructor".
      const entries = (map) => Object.entries(map).sort(([a], [b]) => a.localeCompare(b));
      expect(entries(loadAwsMachines(dir))).toStrictEqual(entries(machines));
    });
    fc.assert(property, { seed: 2, numRuns: 300 });
  });

  it("writes a plain file, with a script as a block", () => {
    const dir = join(scratch(), "new/folder");
    const paths = writeAwsMachines(dir, { w1: { taints: [], userData: "#!/bin/sh\n  echo hi\n", ...machine } });
    expect(paths).toEqual([join(dir, "w1.yaml")]);
    expect(readdirSync(dir)).toEqual(["w1.yaml"]);
    expect(readFileSync(paths[0], "utf8")).toBe(
      manifestText("w1", "userData: |\n  #!/bin/sh\n    echo hi\ntaints: []\n"),
    );
  });

  it("keeps edits, also under .yml, and deletes nothing", () => {
    const dir = scratch();
    writeAwsMachines(dir, generateAwsMachines(pool));
    appendFileSync(join(dir, "w-001.yaml"), "offline: true\n");
    renameSync(join(dir, "w-001.yaml"), join(dir, "w-001.yml"));
    expect(writeAwsMachines(dir, generateAwsMachines({ ...pool, count: 4 }))).toEqual([join(dir, "w-004.yaml")]);
    expect(loadAwsMachines(dir)["w-001"].offline).toBe(true);

    expect(writeAwsMachines(dir, { "w-001": machine }, { overwrite: true })).toEqual([join(dir, "w-001.yml")]);
    expect(loadAwsMachines(dir)).toStrictEqual(generateAwsMachines({ ...pool, count: 4 }));
  });

  it("points editors at the installed schema", () => {
    const project = scratch();
    mkdirSync(join(project, "node_modules/pulumi-kubeadm/schemas"), { recursive: true });
    writeFileSync(join(project, "node_modules/pulumi-kubeadm/schemas/aws-machine.v1.json"), "{}");
    const [path] = writeAwsMachines(join(project, "machines/workers"), { w1: machine });
    expect(readFileSync(path, "utf8").split("\n")[0]).toBe(
      "# yaml-language-server: $schema=../../node_modules/pulumi-kubeadm/schemas/aws-machine.v1.json",
    );
  });

  it.each([
    ["a name that leaves the folder", { "../w2": machine }, /"\.\.\/w2"\] is not a valid Node name/],
    ["a bad field", { w2: { ...machine, ami: "latest" } }, /machines\.w2\.ami is "latest"/],
    [
      "a file too large to load",
      { w2: { ...machine, taints: Array(5000).fill({ key: "a", effect: "NoSchedule" }) } },
      /would not fit/,
    ],
  ])("writes nothing at all given %s", (_, bad, message) => {
    const dir = join(scratch(), "workers");
    expect(() => writeAwsMachines(dir, { w1: machine, ...bad })).toThrow(message);
    expect(existsSync(dir)).toBe(false);
  });
});

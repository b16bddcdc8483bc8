import { readdirSync } from "node:fs";
import { Command } from "commander";
import { expect, it, vi } from "vitest";
import { generateAwsMachines } from "../../../lib/aws/manifests/generate";
import { register } from "../../../lib/cli/machines";
import { AMI, pool, scratch } from "./fixtures";

function run(...words) {
  const program = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  register(program);
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  try {
    program.parse(["machines", ...words], { from: "user" });
    return log.mock.calls.join("\n");
  } finally {
    log.mockRestore();
  }
}

const flags = ["--name-prefix", "w", "--instance-type", "m7i.large", "--ami", AMI, "--subnets", "a, b"];

it("creates the machines that generateAwsMachines gives", () => {
  const dir = scratch();
  run("create", dir, ...flags, "--count", "3", "--public-ip", "--root-volume-gib", "80");
  expect(JSON.parse(run("list", dir))).toEqual(generateAwsMachines({ ...pool, publicIp: true, rootVolumeGiB: 80 }));
});

it("says what it wrote and what it kept", () => {
  const dir = scratch();
  run("create", dir, ...flags, "--count", "2");
  expect(run("create", dir, ...flags, "--count", "3")).toMatch(/^Wrote \S+w-003\.yaml\nKept 2 existing files/);
  expect(run("create", dir, ...flags, "--count", "1", "--overwrite")).toMatch(/^Wrote \S+w-001\.yaml$/);
});

it.each(["0", "-1", "2.5", "three", "1000"])("refuses a count of %s and writes nothing", (count) => {
  const dir = scratch();
  expect(() => run("create", dir, ...flags, `--count=${count}`)).toThrow(/count.*whole number/);
  expect(readdirSync(dir)).toEqual([]);
});

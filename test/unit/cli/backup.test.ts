// The `backup` command, with a stand-in for the cluster and for file systems that have no hard links.
import {
  chmodSync,
  linkSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { checkArchive } from "../../../lib/cli/archive";
import { register } from "../../../lib/cli/backup";
import { perform } from "../../../lib/cluster/shell/perform";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, linkSync: vi.fn(fs.linkSync) };
});
vi.mock("../../../lib/cli/stack", async (original) => ({
  ...(await original()),
  readStack: async () => [{ name: "cp", role: "control-plane", clusterId: "id", machines: [{ name: "cp1" }] }],
}));
vi.mock("../../../lib/cli/on-machine", () => ({
  performOnFirst: async ([machine]) => [machine, { archive: "/backups/now.tar.gz" }],
}));
vi.mock("../../../lib/cli/archive", () => ({ checkArchive: vi.fn(() => ({ version: "1.37.3" })) }));
vi.mock("../../../lib/ssh/client", () => ({ exitOnSignals: () => {} }));
vi.mock("../../../lib/cluster/shell/perform", () => ({ perform: vi.fn() }));

let folder: string;
let file: string;
const downloading = (meanwhile = (_part: string) => {}) =>
  vi.mocked(perform).mockImplementation(async (_, { files }) => {
    writeFileSync(files.stdout, "whole");
    meanwhile(files.stdout);
    return "";
  });
function backUp() {
  const program = new Command();
  register(program);
  return program.parseAsync(["backup", folder], { from: "user" });
}
const failing = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "backup-"));
  file = join(folder, "cp-now.tar.gz");
  vi.resetAllMocks();
  vi.spyOn(process, "on").mockReturnValue(process);
  for (const stream of ["log", "error"]) vi.spyOn(console, stream).mockImplementation(() => {});
  downloading();
});
afterEach(() => {
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

describe("on a file system without hard links", () => {
  beforeEach(() => void vi.mocked(linkSync).mockImplementation(failing("EPERM")));

  test("the backup is saved, and nothing else is left", async () => {
    await backUp();
    expect(readdirSync(folder)).toEqual(["cp-now.tar.gz"]);
    expect(readFileSync(file, "utf8")).toBe("whole");
  });

  test("a file that took the name during the download is kept", async () => {
    downloading(() => writeFileSync(file, "mine"));
    await expect(backUp()).rejects.toThrow(`${file} exists, and a backup replaces no file.`);
    expect(readFileSync(file, "utf8")).toBe("mine");
  });

  test("a link to nothing is kept", async () => {
    symlinkSync("absent", file);
    await expect(backUp()).rejects.toThrow("a backup replaces no file");
  });

  test("a damaged download never has the final name", async () => {
    vi.mocked(checkArchive).mockImplementation(failing("cut short"));
    await expect(backUp()).rejects.toThrow("cut short");
    expect(readdirSync(folder)).not.toContain("cp-now.tar.gz");
  });
});

test("there is a warning only where the file system does not keep the file private", async () => {
  const warning = expect.stringMatching(/^warning: .*keys/);
  await backUp();
  expect(console.error).not.toHaveBeenCalledWith(warning);
  rmSync(file);
  downloading((part) => chmodSync(part, 0o755));
  await backUp();
  expect(console.error).toHaveBeenCalledWith(warning);
});

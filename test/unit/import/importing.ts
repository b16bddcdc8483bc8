import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { readClusterFile } from "../../../lib/cli/import/files/formats";
import { projectOf } from "../../../lib/cli/import/project/project";
import { privateKey } from "../arguments/arguments";

/** Every secret in the samples starts with "hidden-". */
export const SAMPLES = [
  "cluster.yml",
  "kubeone.yaml",
  "k0sctl.yaml",
  "kubespray/inventory.ini",
  "kubespray/hosts.yaml",
];

export const sample = (name) => readFileSync(join(__dirname, "samples", name), "utf8");

/** A folder with the samples, the key that they name, and these files. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "import-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(join(__dirname, "samples"), folder, { recursive: true });
  for (const [name, content] of Object.entries({ "keys/id_ed25519": privateKey, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export async function projectIn(folder, name, terraform?) {
  const { draft, account } = await readClusterFile(join(folder, name), terraform && join(folder, terraform));
  return projectOf(draft, account);
}

/** The project as plain data, as --json prints it, and without the folder's name. */
export async function imported(name, files = {}, terraform?) {
  const folder = folderWith(files);
  return JSON.parse(JSON.stringify(await projectIn(folder, name, terraform)).replaceAll(`${folder}/`, ""));
}

export const importedText = (content) => imported("file", { file: content });

export const leftKeys = ({ leftOut }) => leftOut.flatMap(({ keys }) => keys);
export const whyLeft = ({ leftOut }, key) => leftOut.find(({ keys }) => keys.includes(key))?.why;
export const flagsIn = ({ extraArgs }) => Object.fromEntries(extraArgs.map(({ name, value }) => [name, value]));

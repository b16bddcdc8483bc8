import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathText, quoted } from "../../validation/problems";
import { MAX_FILE_BYTES, type ParsedManifest, parseManifest } from "./document";
import type { AwsMachineManifest } from "./manifest";
import { machinesProblems } from "./rules";

/** The machine that a file is named after, if the name is a manifest's. */
export function machineOfFile(file: string): string | undefined {
  return /^([^.].*)\.ya?ml$/i.exec(file)?.[1];
}

/**
 * Reads a folder of manifests, by machine name. A machine that is left out would be removed from the cluster, so
 * this throws on any doubt: a missing or empty folder, a bad file, or a manifest under a name that is not read.
 */
export function loadAwsMachines(dir: string): Record<string, AwsMachineManifest> {
  const files = list(dir);
  const problems: string[] = [];
  const found = new Map<string, { file: string; parsed: ParsedManifest }>();
  const stems = files.flatMap((file) => machineOfFile(file) ?? []);

  for (const file of files) {
    const path = join(dir, file);
    const stem = machineOfFile(file);
    if (stem === undefined) {
      const doubt = whyNotSkip(dir, file, stems);
      if (doubt) problems.push(`${path}: ${doubt}`);
      continue;
    }
    const parsed = read(path);
    problems.push(...parsed.findings.map(({ line, message }) => `${path}:${line}: ${message}`));
    if (parsed.name === undefined) continue;
    const about = `${path}:${parsed.lineOf(["name"])}: name is ${quoted(parsed.name)}`;
    const twin = found.get(parsed.name);
    if (twin) problems.push(`${about}, as in ${twin.file}: give each machine its own name`);
    else if (parsed.name !== stem) problems.push(`${about}, but the file is named ${quoted(stem)}: make them the same`);
    else found.set(parsed.name, { file, parsed });
  }

  const machines: Record<string, AwsMachineManifest> = {};
  for (const [name, { parsed }] of found) if (parsed.manifest) machines[name] = parsed.manifest;
  for (const { path, message } of machinesProblems(machines)) {
    const { file, parsed } = found.get(String(path[0])) as { file: string; parsed: ParsedManifest };
    problems.push(`${join(dir, file)}:${parsed.lineOf(path.slice(1))}: ${pathText(path.slice(1))} ${message}`);
  }
  if (stems.length === 0) {
    problems.push(`${resolve(dir)} holds no .yaml or .yml manifest. To remove every machine, pass machines: {}`);
  }
  if (problems.length > 0) throw new Error(["Cannot load the machines:", ...problems].join("\n  "));
  return machines;
}

function list(dir: string): string[] {
  try {
    return readdirSync(dir).sort();
  } catch (error) {
    const advice = 'check the path, or make it with "npx pulumi-kubeadm machines create"';
    throw new Error(`Cannot read the folder of machines ${resolve(dir)} (${codeOf(error)}): ${advice}`);
  }
}

function read(path: string): ParsedManifest {
  const failed = (message: string): ParsedManifest => ({ findings: [{ line: 1, message }], lineOf: () => 1 });
  let text: string;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return failed("is not a regular file");
    if (stats.size > MAX_FILE_BYTES) return failed(`has ${stats.size} bytes, and the limit is ${MAX_FILE_BYTES}`);
    text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    return failed(error instanceof TypeError ? "is not UTF-8: save it as UTF-8" : `cannot be read (${codeOf(error)})`);
  }
  return parseManifest(text);
}

/** Notes, backups and editors' files are skipped, unless one may be all that is left of a machine. */
function whyNotSkip(dir: string, file: string, machines: string[]): string | undefined {
  const stats = statSync(join(dir, file), { throwIfNoEntry: false });
  const hidden = file.startsWith(".");
  if (stats?.isDirectory()) return hidden ? undefined : "is a folder, and those are not read: move it elsewhere";
  const bare = file.replace(/^[._#]+/, "");
  if (/\.md$/i.test(file) || machines.some((name) => bare.startsWith(`${name}.`))) return undefined;
  const named = !hidden && /\.ya?ml/i.test(file);
  const small = stats?.isFile() && stats.size <= MAX_FILE_BYTES;
  if (!named && !(small && /kind\W+AwsMachine\b/.test(readFileSync(join(dir, file), "utf8")))) return undefined;
  return "looks like a manifest, but only NAME.yaml and NAME.yml are read: rename it, or move it out to remove its machine";
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? String(error);
}

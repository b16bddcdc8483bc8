import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { refuse, under } from "../../validation/problems";
import { MAX_FILE_BYTES, renderManifest } from "./document";
import { machineOfFile } from "./load";
import type { AwsMachineManifest, WriteAwsMachinesOptions } from "./manifest";
import { machinesProblems } from "./rules";

const INSTALLED_SCHEMA = "node_modules/pulumi-kubeadm/schemas/aws-machine.v1.json";

/**
 * Writes one manifest for each machine and returns the paths that it wrote.
 * A machine that already has a file keeps it, unless `overwrite` is set. No file is ever deleted.
 */
export function writeAwsMachines(
  dir: string,
  machines: Record<string, AwsMachineManifest>,
  options: WriteAwsMachinesOptions = {},
): string[] {
  refuse("Folder", dir, under(["machines"], machinesProblems(machines)));
  const schemaPath = findSchema(resolve(dir));
  const texts = Object.entries(machines)
    .filter(([, manifest]) => manifest !== undefined)
    .map(([name, manifest]) => ({ name, text: renderManifest(name, manifest, schemaPath) }));
  const tooLong = texts.filter(({ text }) => Buffer.byteLength(text) > MAX_FILE_BYTES);
  const message = `would not fit in a manifest's ${MAX_FILE_BYTES} bytes`;
  refuse(
    "Folder",
    dir,
    tooLong.map(({ name }) => ({ path: ["machines", name], message })),
  );

  mkdirSync(dir, { recursive: true });
  const existing = new Map(readdirSync(dir).map((file) => [machineOfFile(file), file]));
  const written: string[] = [];
  for (const { name, text } of texts) {
    if (existing.has(name) && !options.overwrite) continue;
    const path = join(dir, existing.get(name) ?? `${name}.yaml`);
    // Half a file would be kept by the next run as if it were an edit.
    const draft = join(dir, `.${name}.draft`);
    writeFileSync(draft, text);
    renameSync(draft, path);
    written.push(path);
  }
  return written;
}

/** The way from a folder to the JSON Schema in the nearest installed package, for editors. */
function findSchema(dir: string, from: string = dir): string | undefined {
  const path = join(from, INSTALLED_SCHEMA);
  if (existsSync(path)) return relative(dir, path).replaceAll("\\", "/");
  return dirname(from) === from ? undefined : findSchema(dir, dirname(from));
}

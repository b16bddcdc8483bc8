// Writes the project's files, and only into a folder that is new or empty.

import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { stringify } from "yaml";
import { builtFile } from "../../../package-files";
import { printable } from "../../../text/printable";
import { valueAt } from "../../../validation/values";
import { programOf } from "./program";
import type { Project } from "./project";
import { reportOf } from "./report";

const PACKAGE = "pulumi-kubeadm";
const PEERS = ["@pulumi/command", "@pulumi/kubernetes", "@pulumi/pulumi"];
const COMPILER = { strict: true, target: "es2022", module: "node16", skipLibCheck: true, noEmit: true };

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
const manifestIn = (folder: string): unknown => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

export function requireEmpty(folder: string): void {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats || (stats.isDirectory() && readdirSync(folder).length === 0)) return;
  throw new Error(
    `${printable(folder)} exists and is not an empty folder, so nothing was written. Name another with --out.`,
  );
}

/** The package comes from where the npm project that installed this copy has it, or else it is this copy. */
function packageSource(root: string, folder: string): string {
  const installer = resolve(root, "../..");
  const manifest = existsSync(join(installer, "package.json")) ? manifestIn(installer) : undefined;
  const source = valueAt(manifest, ["dependencies", PACKAGE]) ?? valueAt(manifest, ["devDependencies", PACKAGE]);
  if (typeof source !== "string") return `file:${relative(folder, root)}`;
  if (source.startsWith("file:")) return `file:${relative(folder, resolve(installer, source.slice("file:".length)))}`;
  return source.replace(/^((?:git\+)?https?:\/\/)[^/]*@/, "$1");
}

function packageJson(name: string, folder: string): object {
  const root = resolve(builtFile(".."));
  const manifest = manifestIn(root);
  const peers = PEERS.map((peer) => [peer, valueAt(manifest, ["peerDependencies", peer])]);
  return {
    name,
    private: true,
    main: "index.ts",
    dependencies: { ...Object.fromEntries(peers), [PACKAGE]: packageSource(root, folder) },
    devDependencies: { "@types/node": "^20.0.0", typescript: "^5.9.0" },
  };
}

export function writeProject(project: Project, folder: string): void {
  const { name, tool } = project;
  const files = {
    "index.ts": programOf(project, resolve(folder)),
    "Pulumi.yaml": stringify({ name, description: `A cluster imported from ${tool}`, runtime: "nodejs" }),
    "package.json": json(packageJson(name, resolve(folder))),
    "tsconfig.json": json({ compilerOptions: COMPILER, files: ["index.ts"] }),
    ".gitignore": "node_modules/\n",
    "IMPORT.md": `# Import from ${tool}\n\n${reportOf(project)}`,
  };
  requireEmpty(folder);
  mkdirSync(folder, { recursive: true });
  for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text, { flag: "wx" });
}

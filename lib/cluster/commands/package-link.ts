// The runner's path is an input of its steps, so a change of it prepares every machine again.
import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { builtFile } from "../../package-files";

/** Where pnpm links this package: for a project that depends on it, and for one that has it through another package. */
const LINKS = ["node_modules/pulumi-kubeadm", "node_modules/.pnpm/node_modules/pulumi-kubeadm"];
const RUNNER = "dist/runner.js";

/**
 * Relative where the CLI started the program, so that another checkout shows no change. An inline program of the
 * Automation API has no such variable, and its steps run in another folder than it does.
 */
export function runnerPath(): string {
  const built = builtFile("runner.js");
  const path = throughLink(built) ?? built;
  return process.env.PULUMI_NODEJS_MONITOR ? relative(process.cwd(), path) : path;
}

/**
 * Node gives a module its real path. With pnpm that is in a folder named after the versions of the package and its
 * peers, while the link to it keeps its name. This finds the nearest such link, from the project's folder upwards.
 */
function throughLink(runner: string): string | undefined {
  const packageFolder = dirname(dirname(runner));
  // A checkout has a steady path of its own, also when `npm link` or a workspace links to it.
  if (basename(dirname(packageFolder)) !== "node_modules") return undefined;
  const link = upwardsFrom(process.cwd())
    .flatMap((folder) => LINKS.map((path) => join(folder, path)))
    .find((path) => isLinkTo(path, packageFolder));
  return link && join(link, RUNNER);
}

function isLinkTo(path: string, target: string): boolean {
  return existsSync(path) && lstatSync(path).isSymbolicLink() && realpathSync(path) === realpathSync(target);
}

function upwardsFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...upwardsFrom(parent)];
}

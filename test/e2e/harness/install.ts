import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, start, succeeded } from "./process";

const { devDependencies } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
const run = async (cwd, command, ...args) => (await succeeded(start(command, args, { cwd }))).stdout.trim();
const npmInstall = (folder, ...sources) =>
  run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...sources);

/** The package as `npm pack` makes it. */
export async function tarball(lab) {
  const name = await run(checkout, "npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", lab.folder);
  return join(lab.folder, name);
}

/** A git URL of the checkout's files as they are now, committed or not. */
export async function gitUrl(lab) {
  const repository = join(lab.folder, "repository");
  const git = (...args) => run(checkout, "git", `--git-dir=${repository}`, ...args);
  await git("init", "--bare");
  await git("--work-tree=.", "add", "--all");
  await git("--work-tree=.", "-c", "user.name=lab", "-c", "user.email=lab@example.com", "commit", "-m", "Snapshot");
  return `git+file://${repository}`;
}

/** Makes an npm project outside the checkout that depends on the package, without its optional peer. */
export async function install(lab, source) {
  const folder = join(lab.folder, `installed-${source.startsWith("git+") ? "git" : "tarball"}`);
  const peers = ["pulumi", "command", "kubernetes"].map(
    (name) => `@pulumi/${name}@${devDependencies[`@pulumi/${name}`]}`,
  );
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  await npmInstall(folder, source, ...peers);
  return folder;
}

/** Puts another build of the package at the same path in a project that `install` made, as a user's update does. */
export const switchPackage = (installedIn, source) => npmInstall(installedIn, source);

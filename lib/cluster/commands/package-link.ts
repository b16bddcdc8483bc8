// How a step finds the installed package without a path in its inputs, where every other checkout would show as a change.
// Before its steps run, a component links to the package from the temporary folder, under a name that is the same everywhere.

import { createHash, randomUUID } from "node:crypto";
import { readFileSync, renameSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { builtFile } from "../../package-files";

/** Of the program and the scripts that such steps run, so that a version which changes them prepares every machine again. */
export const PACKAGE_DIGEST = readFileSync(builtFile("digest"), "utf8");

// The Automation API can give Pulumi another TMPDIR than the program has, so both sides use /tmp too.
// Only this user's own link counts, since anybody can write to these folders.
const LOADER = [
  `f=require("fs");u=process.getuid()`,
  `l=[require("os").tmpdir(),"/tmp"].map(d=>d+"/pulumi-kubeadm-"+u+"-"+process.argv[1]).find(p=>f.existsSync(p)&&f.lstatSync(p).uid==u)`,
  `l?require(f.realpathSync(l)):(console.error("The link to the package is gone from the temporary folder. Run pulumi up again."),process.exit(1))`,
].join(";");

/** Tells one component's link from those of other stacks, whose checkouts may be deleted at any moment. */
function linkKey(claim: string): string {
  return createHash("sha256").update(`${claim} ${PACKAGE_DIGEST}`).digest("hex").slice(0, 16);
}

/** The `interpreter` of a component's steps. */
export function packageInterpreter(claim: string): string[] {
  return ["node", "-e", LOADER, linkKey(claim)];
}

/** Returns why no link could be made, if none could. */
export function linkPackage(claim: string): string | undefined {
  const folders = [...new Set([tmpdir(), "/tmp"])];
  const failures = folders.flatMap((folder) => {
    const link = join(folder, `pulumi-kubeadm-${process.getuid?.()}-${linkKey(claim)}`);
    const unfinished = `${link}.${randomUUID()}`;
    try {
      symlinkSync(builtFile("from-package.js"), unfinished);
      renameSync(unfinished, link);
      return [];
    } catch (error) {
      return (error as Error).message;
    }
  });
  if (failures.length < folders.length) return undefined;
  return `its steps need a link in the temporary folder, and none can be made (${failures[0]}). Set TMPDIR to a folder that you can write to.`;
}

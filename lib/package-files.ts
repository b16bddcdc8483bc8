// This file is as deep in lib/ as the bundles are in dist/, so its paths hold for both.
import { join } from "node:path";

/** A file that the build has made. */
export function builtFile(name: string): string {
  return join(__dirname, "../dist", name);
}

/** A script, by its path under lib/ without ".sh". The build copies each to the same path under dist/. */
export function scriptFile(name: string): string {
  return join(__dirname, `${name}.sh`);
}

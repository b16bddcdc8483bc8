// Builds dist/: the compiled library and the scripts that run on machines.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { createRequire } from "node:module";

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc], { stdio: "inherit" });
cpSync("lib/scripts", "dist/scripts", { recursive: true });

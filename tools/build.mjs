// Builds dist/: the compiled library and the scripts that run on machines.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { buildSync } from "esbuild";

// This text is kept in every stack's state. It is put in place by a rename, so a running program never reads half.
const [operator] = buildSync({
  entryPoints: ["lib/operator/main.ts"],
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  write: false,
}).outputFiles;
mkdirSync("dist", { recursive: true });
writeFileSync(`dist/operator.js.${process.pid}`, operator.contents);
renameSync(`dist/operator.js.${process.pid}`, "dist/operator.js");

const sources = readdirSync("lib", { recursive: true }).filter((path) => /\.(ts|sh)$/.test(path));
const digest = sources.sort().reduce((hash, path) => hash.update(readFileSync(`lib/${path}`)), createHash("sha256"));
writeFileSync("dist/digest", digest.digest("hex").slice(0, 12));

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc], { stdio: "inherit" });
cpSync("lib/scripts", "dist/scripts", { recursive: true });

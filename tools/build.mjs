// Builds dist/: a bundle for each program, the declarations, and the scripts that run on machines.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { buildSync } from "esbuild";
import { pluginSchema } from "./plugin-schema.mjs";

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const external = Object.keys({ ...dependencies, ...peerDependencies });
const libraries = new Set();

/** The file is put in place by a rename, so that a running program never reads half. */
function bundle(name, entry, options = {}) {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [entry],
    bundle: true,
    external,
    platform: "node",
    target: "node20",
    metafile: true,
    write: false,
    ...options,
  });
  for (const path of Object.keys(metafile.inputs)) {
    const folder = path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
    if (folder) libraries.add(folder);
  }
  const [{ text }] = outputFiles;
  writeFileSync(`dist/${name}.js.${process.pid}`, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  renameSync(`dist/${name}.js.${process.pid}`, `dist/${name}.js`);
  return text;
}

/** A few parts of AWS's SDK only name their license, whose text the other parts bring. */
function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => entry.startsWith("LICENSE"));
  return `${name} ${version}\n\n${file ? readFileSync(`${folder}/${file}`, "utf8").trim() : license}\n`;
}

mkdirSync("dist", { recursive: true });
bundle("index", "lib/index.ts");
bundle("aws", "lib/aws.ts");
bundle("cli", "lib/cli/main.ts");
bundle("project", "lib/project/main.ts");
bundle("plugin", "lib/plugin/main.ts");
// These two are kept in every stack's state.
bundle("from-state", "lib/cluster/local/from-state.ts", { minify: true });
bundle("guard", "lib/cluster/steps/guard/run.ts", { minify: true });
const fromPackage = bundle("from-package", "lib/cluster/local/from-package.ts");
writeFileSync("dist/THIRD-PARTY-LICENSES", [...libraries].sort().map(notice).join("\n---\n\n"));

const scripts = readdirSync("lib", { recursive: true }).filter((path) => path.endsWith(".sh"));
const digest = createHash("sha256").update(fromPackage);
for (const path of scripts.sort()) {
  cpSync(`lib/${path}`, `dist/${path}`);
  // The companion command's scripts never stay on a node, so a change to them prepares no machine again.
  if (!path.startsWith("cli/")) digest.update(readFileSync(`lib/${path}`));
}
writeFileSync("dist/digest", digest.digest("hex").slice(0, 12));

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--emitDeclarationOnly"], { stdio: "inherit" });
writeFileSync("dist/schema.json", JSON.stringify(pluginSchema(), null, 2));

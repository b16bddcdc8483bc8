// Writes the API reports and the API reference. With --check it only compares. It reads dist/, so build first.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";

const ENTRY_POINTS = ["index", "aws"];

function writeReport(entry, folder) {
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: resolve("package.json"),
    configObject: {
      projectFolder: resolve("."),
      mainEntryPointFilePath: `<projectFolder>/dist/${entry}.d.ts`,
      compiler: { tsconfigFilePath: "<projectFolder>/tsconfig.json" },
      newlineKind: "lf",
      apiReport: {
        enabled: true,
        reportFileName: entry,
        reportFolder: folder,
        reportTempFolder: folder,
        includeForgottenExports: true,
      },
    },
  });
  if (!Extractor.invoke(config, { localBuild: true }).succeeded) throw new Error(`API Extractor failed on ${entry}.`);
}

function writeReports(folder) {
  for (const entry of ENTRY_POINTS) writeReport(entry, folder);
}

function writeReference(folder) {
  const { status } = spawnSync(process.execPath, ["node_modules/typedoc/bin/typedoc", "--out", folder], {
    stdio: "inherit",
  });
  if (status !== 0) throw new Error("TypeDoc failed.");
}

/** The names of the files that differ, or that only one of the folders has. */
function differences(...folders) {
  const names = new Set(folders.filter(existsSync).flatMap((folder) => readdirSync(folder)));
  const text = (path) => existsSync(path) && readFileSync(path, "utf8");
  return [...names].filter((name) => new Set(folders.map((folder) => text(join(folder, name)))).size > 1);
}

const scratch = mkdtempSync(join(tmpdir(), "api-"));
try {
  for (const [folder, write] of Object.entries({
    "tools/api-report": writeReports,
    "docs/reference": writeReference,
  })) {
    const fresh = join(scratch, folder);
    mkdirSync(fresh, { recursive: true });
    write(fresh);
    if (process.argv.includes("--check")) {
      for (const name of differences(folder, fresh)) {
        console.error(`${folder}/${name} is out of date. Run npm run api, review the change and commit it.`);
        process.exitCode = 1;
      }
    } else {
      rmSync(folder, { recursive: true, force: true });
      cpSync(fresh, folder, { recursive: true });
    }
  }
} finally {
  rmSync(scratch, { recursive: true });
}

import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";
import manifest from "../../../package.json";

/** Any folder may import from these, and they import from no feature. */
const SHARED = ["ssh", "pulumi", "validation", "releases", "text", "package-files"];
/** These put features together. */
const ENTRY_POINTS = ["index", "cli", "project", "plugin"];

/** For each feature, the few files of other features that it may import. */
const FEATURES = {
  cluster: [/^registry\/(registry|node-files)$/],
  registry: [],
  ingress: [/^cluster\/(lifetime|adopting-provider|args\/node)$/],
  aws: [/^cluster\/args\/node$/, /^registry\/plugins\/ecr\/policy$/],
};

const partOf = (path) => path.split("/")[0].replace(/\.ts$/, "");
// TypeScript's scanner would take Pulumi's config.require("key") for an import.
const specifiers = (text) =>
  ts.preProcessFile(text.replaceAll(".require(", ".get("), true, true).importedFiles.map(({ fileName }) => fileName);

const files = readdirSync("lib", { recursive: true }).filter((path) => path.endsWith(".ts"));
const imports = files.flatMap((from) => {
  const source = readFileSync(join("lib", from), "utf8");
  const compiled = ts.transpile(source, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 });
  const loaded = specifiers(compiled);
  return specifiers(source).map((name) => {
    const own = name.startsWith(".");
    return { from, to: own ? join(dirname(from), name) : name, own, atRunTime: loaded.includes(name) };
  });
});
const inside = imports.filter(({ own, to }) => own && to !== "../package.json");
const packages = imports.filter(({ own, to, atRunTime }) => !own && atRunTime && !isBuiltin(to));

const reachedFrom = (entry, edges) => {
  const reached = new Set([entry]);
  for (const file of reached) for (const { from, to } of edges) if (from === `${file}.ts`) reached.add(to);
  return [...reached];
};

it("has a rule for every folder", () => {
  expect(new Set(files.map(partOf))).toEqual(new Set([...SHARED, ...ENTRY_POINTS, ...Object.keys(FEATURES)]));
});

it("lets a feature import another only through the named files, and a shared folder none", () => {
  const across = inside.filter(({ from, to }) => partOf(from) !== partOf(to) && !SHARED.includes(partOf(to)));
  const isAllowed = ({ from, to }) =>
    ENTRY_POINTS.includes(partOf(from)) || FEATURES[partOf(from)]?.some((file) => file.test(to));
  expect(across).not.toEqual([]);
  expect(across.filter((one) => !isAllowed(one)).map(({ from, to }) => `${from} imports ${to}`)).toEqual([]);
});

it("has no files that load each other", () => {
  const loads = inside.filter(({ atRunTime }) => atRunTime);
  const circular = loads.filter(({ from, to }) => reachedFrom(to, loads).includes(from.replace(/\.ts$/, "")));
  expect(circular.map(({ from, to }) => `${from} imports ${to}`)).toEqual([]);
});

it.each(["cli/main", "cluster/local/from-package", "cluster/local/from-state"])(
  "does not load Pulumi in %s",
  (entry) => {
    const loaded = reachedFrom(
      entry,
      imports.filter(({ atRunTime }) => atRunTime),
    );
    expect(loaded.length).toBeGreaterThan(10);
    expect(loaded.filter((name) => name.startsWith("@pulumi/"))).toEqual([]);
  },
);

it("uses Pulumi's internals in one folder", () => {
  const internals =
    /__pulumi|getStackResource|stackTraceLimit|\.isKnown\b|pulumi:pulumi:|4dabf18193072939515e22adb298388d/;
  const users = files.filter((file) => internals.test(readFileSync(join("lib", file), "utf8")));
  expect(users.sort()).toEqual(["pulumi/internals/marks.ts", "pulumi/internals/sdk.ts"]);
});

it("reaches the optional @pulumi/aws only from its own entry point", () => {
  const reachesAws = (entry) => reachedFrom(entry, imports).some((name) => name.startsWith("@pulumi/aws"));
  expect(["index", "cli/main", "project/main", "aws"].filter(reachesAws)).toEqual(["aws"]);
});

const packageOf = (specifier) => specifier.match(/^(@[^/]+\/)?[^/]+/)[0];
const given = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

it("loads only packages that a user is given, or that are bundled with their licenses", () => {
  const notices = readFileSync("dist/THIRD-PARTY-LICENSES", "utf8").split("\n---\n\n");
  const bundled = notices.map((notice) => notice.split(" ")[0]);
  const loaded = new Set(packages.map(({ to }) => packageOf(to)));
  // What a bundled library depends on is bundled with it.
  const isIndirect = (name) => !(name in manifest.devDependencies);
  expect(loaded).toEqual(new Set([...given, ...bundled.filter((name) => !isIndirect(name))]));
});

it("has public types that need only the peers", () => {
  const reached = new Set(["dist/index", "dist/aws"]);
  const needed = new Set();
  for (const file of reached) {
    for (const name of specifiers(readFileSync(`${file}.d.ts`, "utf8"))) {
      if (name.startsWith(".")) reached.add(join(dirname(file), name));
      else needed.add(packageOf(name));
    }
  }
  expect(needed).toContain("@pulumi/pulumi");
  expect([...needed].filter((name) => !(name in manifest.peerDependencies))).toEqual([]);
});

import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";
import manifest from "../../../package.json";

/** A part of lib/ may import only from those in later rows. */
const LAYERS = [
  ["project"],
  ["index", "aws", "cli"],
  ["components"],
  ["engine"],
  ["runner"],
  ["steps", "operator"],
  ["render", "plugins"],
  ["model", "package-files"],
];

const partOf = (path) => path.split("/")[0].replace(/\.ts$/, "");
const layerOf = (path) => LAYERS.findIndex((parts) => parts.includes(partOf(path)));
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

it("has a layer for every file", () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
});

it("imports only from lower layers", () => {
  const across = inside.filter(({ from, to }) => partOf(from) !== partOf(to));
  expect(across).not.toEqual([]);
  expect(across.filter(({ from, to }) => layerOf(to) <= layerOf(from))).toEqual([]);
});

it("keeps components from importing each other", () => {
  const between = inside.filter(({ from, to }) => partOf(from) === "components" && partOf(to) === "components");
  expect(between.filter(({ from, to }) => from.split("/")[1] !== to.split("/")[1])).toEqual([]);
});

it("loads Pulumi only in components, engine and project", () => {
  const parts = packages.filter(({ to }) => to.startsWith("@pulumi/")).map(({ from }) => partOf(from));
  expect(new Set(parts)).toEqual(new Set(["components", "engine", "project"]));
});

it("reaches the optional @pulumi/aws only from its own entry point", () => {
  const reachesAws = (entry) => {
    const reached = new Set([entry]);
    for (const file of reached) for (const { from, to } of imports) if (from === `${file}.ts`) reached.add(to);
    return [...reached].some((name) => name.startsWith("@pulumi/aws"));
  };
  expect(["index", "cli/main", "project/main", "aws"].filter(reachesAws)).toEqual(["aws"]);
});

const packageOf = (specifier) => specifier.match(/^(@[^/]+\/)?[^/]+/)[0];
const given = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

it("loads only packages that a user is given, or that are bundled with their licenses", () => {
  const notices = readFileSync("dist/THIRD-PARTY-LICENSES", "utf8").split("\n---\n\n");
  const bundled = notices.map((notice) => notice.split(" ")[0]);
  expect(new Set(packages.map(({ to }) => packageOf(to)))).toEqual(new Set([...given, ...bundled]));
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

// The text of the project's index.ts.

import { relative } from "node:path";
import { mapValues } from "../../../text/order";
import { isMap } from "../../../validation/values";
import type { Args } from "../draft";
import { freeName, Lookup, lookupsIn } from "../lookup";
import { type Component, inCommon } from "./components";
import { Code, literal, stringLiteral } from "./literals";
import type { Components } from "./project";

/** Arguments that mean something else on a pool, or that read best beside the component's name. */
const NEVER_SHARED = ["nodes", "version", "adopt", "taints", "virtualIP"];

function statement(before: string, value: unknown, after: string): string {
  return `${before}${literal(value, before.length + after.length)}${after}`;
}

/** The program runs in its own folder, so a file near it is named from there. */
function readingOf({ kind, name }: Lookup, folder: string): string {
  const nearby = relative(folder, name);
  const path = name.startsWith("~/")
    ? `join(homedir(), ${stringLiteral(name.slice(2))})`
    : stringLiteral(nearby.length < name.length ? nearby : name);
  const text = `readFileSync(${path}, "utf8")`;
  return kind === "keyFile" ? `pulumi.secret(${text})` : text;
}

function importsFor(lookups: Lookup[]): string[] {
  const inHome = lookups.some(({ isFile, name }) => isFile && name.startsWith("~/"));
  return [
    ...(lookups.some(({ isFile }) => isFile) ? ['import { readFileSync } from "node:fs";'] : []),
    ...(inHome ? ['import { homedir } from "node:os";', 'import { join } from "node:path";'] : []),
    ...(lookups.some(({ kind }) => kind !== "file") ? ['import * as pulumi from "@pulumi/pulumi";'] : []),
    'import * as kubeadm from "pulumi-kubeadm";',
  ];
}

export function programOf({ controlPlane, pools, registries, ingress }: Components, folder: string): string {
  const lookups = lookupsIn([controlPlane, pools, registries, ingress]);
  const taken = new Set<string>();
  const keys = new Map(
    lookups.filter(({ kind }) => kind === "keyFile").map((key) => [key.name, { key, name: freeName("sshKey", taken) }]),
  );
  const withCode = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(withCode);
    if (!(value instanceof Lookup)) return isMap(value) ? mapValues(value, withCode) : value;
    if (value.kind === "keyFile") return new Code(keys.get(value.name)?.name as string);
    if (value.kind === "file") return new Code(readingOf(value, folder));
    return new Code(`config.${value.kind === "secret" ? "requireSecret" : "require"}(${stringLiteral(value.name)})`);
  };
  const make = (kind: string, { name }: Component): string => `new kubeadm.${kind}(${stringLiteral(name)}, `;

  const variables = registries.map(() => freeName("registry", taken));
  const pulled = variables.length > 0 ? { registries: variables.map((name) => new Code(`${name}.registry`)) } : {};
  const all = [controlPlane, ...pools].map(({ args }) => ({ ...pulled, ...(withCode(args) as Args) }));
  const shared = Object.fromEntries(
    Object.entries(pools.length > 0 ? inCommon(all) : {}).filter(([key]) => !NEVER_SHARED.includes(key)),
  );
  const hasShared = Object.keys(shared).length > 0;
  const [own = {}, ...ofPools] = all.map((args) => ({
    ...(hasShared && { shared: new Code("...shared") }),
    ...Object.fromEntries(Object.entries(args).filter(([key]) => !Object.hasOwn(shared, key))),
  }));
  const poolArgs = (args: Args): Args => ({
    ...(hasShared && { shared: args.shared }),
    cluster: new Code("controlPlane.cluster"),
    ...args,
  });

  const paragraphs = [
    importsFor(lookups),
    [
      ...(lookups.some(({ isFile }) => !isFile) ? ["const config = new pulumi.Config();"] : []),
      ...[...keys.values()].map(({ key, name }) => `const ${name} = ${readingOf(key, folder)};`),
    ],
    registries.map((one, index) =>
      statement(`const ${variables[index]} = ${make("PrivateRegistry", one)}`, withCode(one.args), ");"),
    ),
    hasShared ? [statement("const shared: Partial<kubeadm.NodeGroupArgs> = ", shared, ";")] : [],
    [statement(`const controlPlane = ${make("ControlPlane", controlPlane)}`, own, ");")],
    ...pools.map((pool, index) => [statement(make("WorkerPool", pool), poolArgs(ofPools[index] ?? {}), ");")]),
    ingress
      ? [statement(make("NginxIngress", ingress), withCode(ingress.args), ", { provider: controlPlane.provider });")]
      : [],
    ["export const kubeconfig = controlPlane.kubeconfig;"],
  ];
  return `${paragraphs.flatMap((lines) => lines.join("\n") || []).join("\n\n")}\n`;
}

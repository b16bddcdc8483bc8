import * as semver from "semver";
import * as z from "zod";
import { registryListProblems } from "../../registry/registry";
import { COMPONENTS } from "../../releases/artifacts";
import { whyNotSetName } from "../../releases/pins";
import { parseVersion, whyNotExactVersion, whyNotKubernetesVersion } from "../../releases/versions";
import { whyNotKnownHosts } from "../../ssh/known-hosts";
import { dnsName, format, line, mapOf, pemCertificates, secretFormat, wholeNumber } from "../../validation/formats";
import { plainData } from "../../validation/plain-data";
import type { Problem } from "../../validation/problems";
import { didYouMean, problemsOf, quoted, under, wrongType } from "../../validation/problems";
import { isMap, UNKNOWN, valueAt } from "../../validation/values";
import { MAX_TIMEOUT_FACTOR } from "../plan/timeouts";
import { containerdProblems, document } from "./documents";
import { anySubnet } from "./networks";
import { duplicateProblems, nodes } from "./nodes";
import { settingsFields, settingsProblems } from "./settings";
import { nodeCountProblems } from "./shape";
import { knownHostsProblems } from "./ssh";

const COMPONENT_NAMES: string[] = [...COMPONENTS];
export const DAY_SECONDS = 24 * 60 * 60;

export const kubernetesVersion = z
  .string({
    error: ({ input }) =>
      typeof input === "number"
        ? `is the number ${quoted(input)}: give an exact version such as 1.37.3, as a string`
        : wrongType("a string", input),
  })
  .pipe(format(whyNotKubernetesVersion));

/** A URL with one of some schemes. The message never shows it, since it may hold a password. */
export function url(...schemes: string[]): z.ZodString {
  return secretFormat((text) => {
    if (/[\s\p{Cc}]/u.test(text)) return "contains blanks or a line break: remove them";
    const starts = schemes.map((scheme) => `${scheme}://`);
    if (!starts.some((start) => text.startsWith(start))) return `must start with ${starts.join(" or ")}`;
    const encode = "percent-encode any special characters in a password";
    if (!URL.canParse(text) || new URL(text).hostname === "")
      return `is not a URL: check its host and port, and ${encode}`;
    return /[?#\\]/.test(text)
      ? `contains ?, # or a backslash: end it with the host or a path, and ${encode}`
      : undefined;
  });
}

function word(what: string): z.ZodString {
  return format((text) =>
    /^[^\s,\p{Cc}]+$/u.test(text) ? undefined : `is not one ${what}: give each as its own entry, without blanks`,
  );
}

/** The optional fields of NodeGroupArgs. */
const optionalFields = {
  ...settingsFields,
  owner: line,
  adopt: z.boolean(),
  rememberHostKeys: z.boolean(),
  knownHosts: secretFormat(whyNotKnownHosts),
  wipe: z.boolean(),
  deletionProtection: z.boolean(),
  nodeSubnet: anySubnet,
  registries: z.unknown(),
  httpProxy: z.strictObject({ url: url("http", "https"), noProxy: z.array(word("host, domain or CIDR")).optional() }),
  trustedCAs: z.array(pemCertificates),
  downloadMirror: url("http", "https"),
  defaults: format(whyNotSetName),
  componentVersions: mapOf(
    (name) =>
      COMPONENT_NAMES.includes(name) ? undefined : `is not a known component${didYouMean(name, COMPONENT_NAMES)}`,
    format((text) => whyNotExactVersion(text, "2.1.4")),
  ),
  containerdConfig: document,
  preKubeadmCommands: z.array(z.string()),
  ignorePreflightErrors: z.array(word("check's name")),
  drain: z
    .strictObject({
      timeoutSeconds: wholeNumber(1, DAY_SECONDS),
      force: z.boolean(),
      abandonVolumesOn: z.array(dnsName),
    })
    .partial(),
  maintenance: z.strictObject({ revision: line, script: z.string().optional(), reboot: z.boolean().optional() }),
  timeoutFactor: wholeNumber(1, MAX_TIMEOUT_FACTOR),
  reconcile: z.string(),
};

/** The schema of a kind of component, given the fields that it adds. */
export function componentSchema(required: z.ZodRawShape, optional: z.ZodRawShape): z.ZodType {
  return z
    .strictObject({ ...optionalFields, ...optional })
    .partial()
    .extend({ nodes, ...required });
}

/** Every problem of a component: its schema's, those that both kinds share, and those of its own kind. */
export function componentProblems(
  args: unknown,
  schema: z.ZodType,
  ownProblems: (args: unknown) => Problem[],
): Problem[] {
  const tooMany = nodeCountProblems(valueAt(args, ["nodes"]));
  const { data, problems } = plainData(tooMany.length > 0 && isMap(args) ? { ...args, nodes: UNKNOWN } : args);
  return [
    ...tooMany,
    ...problems,
    ...problemsOf(schema, data),
    ...ownProblems(data),
    ...duplicateProblems(data),
    ...settingsProblems(data),
    ...registryProblems(valueAt(data, ["registries"])),
    ...under(["containerdConfig"], containerdProblems(valueAt(data, ["containerdConfig"]))),
    ...containerdVersionProblems(data),
    ...protectionProblems(data),
    ...knownHostsProblems(data),
  ];
}

function protectionProblems(args: unknown): Problem[] {
  const listed = valueAt(args, ["nodes"]);
  const isEmpty = isMap(listed) && Object.keys(listed).length === 0;
  if (!isEmpty || valueAt(args, ["deletionProtection"]) !== true) return [];
  return [
    {
      path: ["nodes"],
      message: "is empty, which deletionProtection refuses: list a node, or set deletionProtection to false",
    },
  ];
}

function containerdVersionProblems(args: unknown): Problem[] {
  const path = ["componentVersions", "containerd"];
  const version = valueAt(args, path);
  if (typeof version !== "string" || whyNotExactVersion(version, "") || semver.major(parseVersion(version)) >= 2)
    return [];
  return [{ path, message: `is ${quoted(version)}, which is too old: use 2.0.0 or later` }];
}

/** A `config` that is a list or a map may hold UNKNOWN, which cannot be read as text. Such an entry is no registry. */
function registryProblems(list: unknown): Problem[] {
  const entryOrNull = (entry: unknown): unknown => (typeof valueAt(entry, ["config"]) === "object" ? null : entry);
  return registryListProblems(Array.isArray(list) ? list.map(entryOrNull) : list);
}

import * as z from "zod";
import type { Problem } from "../validation/problems";
import { quoted } from "../validation/problems";
import { UNKNOWN } from "../validation/values";

/** A registry as nodes take it: the `registry` output of a `PrivateRegistry`. It may come from another stack. */
export interface Registry {
  /** The format of `config`. A component refuses one that is newer than it knows. */
  schemaVersion: number;
  /** `host[:port]`, as in image names. */
  host: string;
  /** Opaque. Secret if it holds credentials. */
  config: string;
}

export const REGISTRY_SCHEMA_VERSION = 1;

/** A kubelet credential provider, described in full so that nodes need to know nothing about its cloud. */
export interface ProviderProgram {
  name: string;
  version: string;
  files: Record<"amd64" | "arm64", { url: string; checksumUrl: string }>;
  env: Record<string, string>;
}

/** What `Registry.config` holds, as JSON, at schema version 1. Stacks keep it, so it must stay readable for ever. */
export interface RegistryConfig {
  basic?: { username: string; password: string };
  provider?: ProviderProgram;
  caCertificate?: string;
  plainHttp?: boolean;
  /** Upstream host to the path that holds its repositories here; "" is the root. */
  mirrorOf?: Record<string, string>;
}

// Hosts and provider names become file names on machines, whoever wrote the value.
const fileName = z.string().regex(/^[\w[][\w.:[\]-]*$/);
const file = z.object({ url: z.url(), checksumUrl: z.url() });
const configSchema: z.ZodType<RegistryConfig> = z.object({
  basic: z.object({ username: z.string(), password: z.string() }).optional(),
  provider: z
    .object({
      name: fileName,
      version: z.string(),
      files: z.object({ amd64: file, arm64: file }),
      env: z.record(z.string(), z.string()),
    })
    .optional(),
  caCertificate: z.string().optional(),
  plainHttp: z.boolean().optional(),
  mirrorOf: z.record(fileName, z.string()).optional(),
});

const NOT_A_REGISTRY = "is not the `registry` output of a PrivateRegistry; write registries: [myRegistry.registry]";

export function packRegistry(host: string, config: RegistryConfig): Registry {
  return { schemaVersion: REGISTRY_SCHEMA_VERSION, host, config: JSON.stringify(config) };
}

/** The settings inside a registry that `registryListProblems` has passed. */
export function registryConfig(registry: Registry): RegistryConfig {
  const config = registry.schemaVersion === REGISTRY_SCHEMA_VERSION ? parseConfig(registry.config) : undefined;
  if (!config) throw new Error(`The registry ${quoted(registry.host)} ${NOT_A_REGISTRY}`);
  return config;
}

// Says only whether it worked: a parser's message would quote the text, and with it the password.
function parseConfig(text: string): RegistryConfig | undefined {
  try {
    return configSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

interface Entry {
  index: number;
  host: string;
  config: RegistryConfig;
}

/**
 * Checks a component's `registries`. Paths start at "registries"; what a preview does not know yet is passed over.
 * @internal
 */
export function registryListProblems(registries: unknown): Problem[] {
  if (registries === undefined || registries === UNKNOWN) return [];
  if (!Array.isArray(registries)) {
    return [{ path: ["registries"], message: "must be a list, such as [myRegistry.registry]" }];
  }
  const problems: Problem[] = [];
  const entries: Entry[] = [];
  for (const [index, value] of registries.entries()) {
    const entry = readEntry(value);
    if (typeof entry === "string") problems.push({ path: ["registries", index], message: entry });
    else if (entry) entries.push({ index, ...entry });
  }
  return [...problems, ...clashes(entries)];
}

/** The entry, or what is wrong with it, or nothing while it is unknown. */
function readEntry(value: unknown): Omit<Entry, "index"> | string | undefined {
  const { schemaVersion, host, config } = (value ?? {}) as Record<string, unknown>;
  if ([value, schemaVersion, host].includes(UNKNOWN)) return undefined;
  if (typeof schemaVersion === "number" && schemaVersion > REGISTRY_SCHEMA_VERSION) {
    return `was made by a newer pulumi-kubeadm (schemaVersion ${schemaVersion}; this one reads up to ${REGISTRY_SCHEMA_VERSION}); update the package in this project`;
  }
  const name = fileName.safeParse(host).data;
  if (schemaVersion !== REGISTRY_SCHEMA_VERSION || name === undefined) return NOT_A_REGISTRY;
  const parsed = config === UNKNOWN ? {} : typeof config === "string" && parseConfig(config);
  return parsed ? { host: name, config: parsed } : NOT_A_REGISTRY;
}

function clashes(entries: Entry[]): Problem[] {
  const problems: Problem[] = [];
  const report = ({ index }: Entry, message: string) => problems.push({ path: ["registries", index], message });
  const declared = new Map<string, Entry>();
  for (const entry of entries) {
    const first = declared.get(entry.host);
    if (first)
      report(entry, `declares ${quoted(entry.host)} again, after registries[${first.index}]; list each host once`);
    else declared.set(entry.host, entry);
  }
  const mirrors = new Map<string, Entry>();
  for (const entry of declared.values()) {
    for (const upstream of Object.keys(entry.config.mirrorOf ?? {})) {
      const first = mirrors.get(upstream);
      if (first) {
        report(
          entry,
          `(${quoted(entry.host)}) mirrors ${quoted(upstream)}, and so does ${quoted(first.host)}; keep it in one mirrorOf`,
        );
      } else mirrors.set(upstream, entry);
      if (declared.get(upstream)?.config.provider) {
        report(
          entry,
          `(${quoted(entry.host)}) mirrors ${quoted(upstream)}, whose tokens the kubelet would then send to the mirror; drop that registry from the list, or its host from mirrorOf`,
        );
      }
    }
  }
  return problems;
}

import type { Resolved } from "../pulumi/resolved";
import { cleanKey } from "../validation/pem";
import { valueAt } from "../validation/values";
import type { PrivateRegistryArgs } from "./args";
import { CREDENTIAL_PLUGINS } from "./plugins/catalog";
import type { CredentialPlugin } from "./plugins/credential-plugin";
import { packRegistry, type Registry } from "./registry";

export type PrivateRegistrySpec = Resolved<PrivateRegistryArgs>;

const DOCKER_HUB_ALIASES = ["index.docker.io", "registry-1.docker.io"];

/** A host in the spelling under which containerd and the kubelet look it up. */
export function cleanHost(text: string): string {
  const host = text.trim().toLowerCase();
  return DOCKER_HUB_ALIASES.includes(host) ? "docker.io" : host;
}

/** A password without what a file puts around it. Inner line breaks stay: Google's registries take a JSON key. */
export function cleanPassword(text: string): string {
  return text.replace(/^\uFEFF|(?<![\r\n])[\r\n]+$/g, "");
}

export function cleanPath(text: string): string {
  return text.trim().replace(/^\/|\/$/g, "");
}

/** The credential plugin that some arguments choose, with its own argument. */
export function chosenPlugin(args: unknown): { name: string; plugin: CredentialPlugin; auth: unknown } | undefined {
  return Object.entries(CREDENTIAL_PLUGINS)
    .map(([name, plugin]) => ({ name, plugin, auth: valueAt(args, [name]) }))
    .find(({ auth }) => auth !== undefined);
}

export function holdsCredentials(spec: PrivateRegistrySpec): boolean {
  const chosen = chosenPlugin(spec);
  return spec.basic !== undefined || (chosen?.plugin.holdsCredentials(chosen.auth) ?? false);
}

/** Valid arguments as nodes take them. Equal settings give equal text, so that retyping them changes no node. */
export function toRegistry(spec: PrivateRegistrySpec): Registry {
  const { basic, caCertificate } = spec;
  const host = cleanHost(spec.host);
  const chosen = chosenPlugin(spec);
  const mirrors = Object.entries(spec.mirrorOf ?? {})
    .filter(([, path]) => path !== undefined)
    .map(([upstream, path]): [string, string] => [cleanHost(upstream), cleanPath(path)]);
  return packRegistry(host, {
    basic: basic && { username: basic.username.trim(), password: cleanPassword(basic.password) },
    provider: chosen && { ...chosen.plugin.program, env: sorted(Object.entries(chosen.plugin.env(host, chosen.auth))) },
    caCertificate: caCertificate && cleanKey(caCertificate),
    plainHttp: spec.plainHttp || undefined,
    mirrorOf: mirrors.length > 0 ? sorted(mirrors) : undefined,
  });
}

function sorted(entries: [string, string][]): Record<string, string> {
  return Object.fromEntries(entries.toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

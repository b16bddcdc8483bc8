import { type Arch, type Download, fromMirror } from "../releases/artifacts";
import { toToml, toYaml } from "../text/serialize";
import { type ProviderProgram, type Registry, type RegistryConfig, registryConfig } from "./registry";

/** containerd's `config_path`. One directory: containerd 2.x takes a colon-separated list for a single name. */
export const REGISTRY_HOSTS_DIR = "/etc/containerd/certs.d";

/** A kubelet credential provider, as installed for one registry. */
export interface InstalledPlugin {
  /** A file name of its own, because the kubelet keeps one environment for each. */
  executable: string;
  host: string;
  download: Download;
  /** May hold secrets. */
  env: Record<string, string>;
}

export interface RenderedRegistries {
  /** hosts.toml and CA files by absolute path. Never holds credentials; containerd reads them at every pull. */
  hostFiles: Record<string, string>;
  /** Secret. For containerd's `registry.configs`, by the host that it dials. */
  containerdAuth: Record<string, { username: string; password: string }>;
  /** Secret. The kubelet's CredentialProviderConfig; absent when no registry has a plugin. */
  credentialProviderConfig?: string;
  plugins: InstalledPlugin[];
  /** Secret. Base64 of `user:password` by the host in an image's name, for pulls that go around the kubelet. */
  pullAuth: Record<string, string>;
}

interface Site {
  arch: Arch;
  downloadMirror?: string;
  /** The kubelet has no proxy that its plugins could inherit. */
  proxy?: Record<string, string>;
}

interface Declared extends RegistryConfig {
  host: string;
}

/** All that a node needs in order to pull from these registries. The order of the list makes no difference. */
export function renderRegistries(registries: Registry[], options: Site): RenderedRegistries {
  const declared: Declared[] = registries
    .map((registry) => ({ ...registryConfig(registry), host: registry.host }))
    .sort((a, b) => (a.host < b.host ? -1 : 1));
  const logins = declared.flatMap(({ host, basic }) => (basic ? [{ host, basic }] : []));
  const plugins = declared.flatMap(({ host, provider }) => (provider ? [install(host, provider, options)] : []));
  const mirrored = new Set(declared.flatMap(({ mirrorOf }) => Object.keys(mirrorOf ?? {})));
  return {
    hostFiles: hostFiles(declared),
    containerdAuth: Object.fromEntries(logins.map(({ host, basic }) => [dialled(host), basic])),
    ...(plugins.length > 0 && { credentialProviderConfig: providerConfig(plugins) }),
    plugins,
    // containerd would offer a login that comes with the pull to the mirror too, in place of the mirror's own.
    pullAuth: Object.fromEntries(
      logins
        .filter(({ host }) => !mirrored.has(host))
        .map(({ host, basic }) => [host, Buffer.from(`${basic.username}:${basic.password}`).toString("base64")]),
    ),
  };
}

function hostFiles(declared: Declared[]): Record<string, string> {
  const files: Record<string, string> = {};
  const tables = new Map<string, object>();
  for (const registry of declared) {
    if (registry.caCertificate) files[caPath(registry)] = registry.caCertificate;
    tables.set(registry.host, { server: origin(registry), ...trust(registry) });
  }
  for (const mirror of declared) {
    for (const [upstream, path] of Object.entries(mirror.mirrorOf ?? {})) {
      // containerd would add a second /v2 after a path, unless told that the path is the whole API root.
      const url = path === "" ? origin(mirror) : `${origin(mirror)}/v2/${path}`;
      const table = {
        capabilities: ["pull", "resolve"],
        ...trust(mirror),
        ...(path !== "" && { override_path: true }),
      };
      tables.set(upstream, { ...tables.get(upstream), host: { [url]: table } });
    }
  }
  for (const [host, table] of tables) files[`${REGISTRY_HOSTS_DIR}/${host}/hosts.toml`] = toToml(table);
  return files;
}

function dialled(host: string): string {
  return host === "docker.io" ? "registry-1.docker.io" : host;
}

function origin(registry: Declared): string {
  return `${registry.plainHttp ? "http" : "https"}://${dialled(registry.host)}`;
}

function caPath(registry: Declared): string {
  return `${REGISTRY_HOSTS_DIR}/${registry.host}/ca.crt`;
}

// Beside a hosts.toml a CA file counts only where it is named, for the server and for each mirror alike.
function trust(registry: Declared): { ca?: string } {
  return registry.caCertificate ? { ca: caPath(registry) } : {};
}

function install(host: string, { name, version, files, env }: ProviderProgram, options: Site): InstalledPlugin {
  const download = fromMirror({ name, version, ...files[options.arch], kind: "binary" }, options.downloadMirror);
  return { executable: `${name}-${host}`, host, download, env: { ...options.proxy, ...env } };
}

function providerConfig(plugins: InstalledPlugin[]): string {
  const providers = plugins.map(({ executable, host, env }) => ({
    name: executable,
    apiVersion: "credentialprovider.kubelet.k8s.io/v1",
    // The exact host: lists of globs miss endpoints, and would offer one registry's keys to another.
    matchImages: [host],
    // Only for an answer that does not say how long its token lasts, which is then safest not kept.
    defaultCacheDuration: "0s",
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
  }));
  return toYaml({ apiVersion: "kubelet.config.k8s.io/v1", kind: "CredentialProviderConfig", providers });
}

// Finds a host's key in the text of a known_hosts file, whose format sshd(8) describes.

import { createHmac } from "node:crypto";
import { cleanKey, whyNotHostKey } from "../validation/pem";
import { bareHost, DEFAULT_PORT } from "./address";
import type { SshAccess } from "./target";

interface Entry {
  marker?: string;
  hosts: string;
  key: string;
}

/** A step takes one key for each host. This is OpenSSH's own order. */
const PREFERRED_TYPES = [/^ssh-ed25519 /, /^ecdsa-/, /^ssh-rsa /];
const MAX_BYTES = 1024 * 1024;

function entryOf(line: string): Entry | undefined {
  if (line === "" || line.startsWith("#")) return undefined;
  const words = line.split(/\s+/);
  const marker = line.startsWith("@") ? words.shift() : undefined;
  return { marker, hosts: words[0] ?? "", key: words.slice(1, 3).join(" ") };
}

const linesOf = (text: string): (Entry | undefined)[] => cleanKey(text).split("\n").map(entryOf);

export function whyNotKnownHosts(text: string): string | undefined {
  if (text.length > MAX_BYTES) return "is larger than 1 MiB: give only the lines of this component's machines";
  const lines = linesOf(text);
  if (lines.some((entry) => entry && !whyNotHostKey(entry.key))) return undefined;
  return "has no line such as HOST ssh-ed25519 AAAA...: give the text of a known_hosts file, not its path";
}

/** Without a regular expression, which a pattern with many stars would make slow. */
function matchesPattern(pattern: string, name: string): boolean {
  let ends = [0];
  for (const character of pattern) {
    if (ends.length === 0) return false;
    const first = ends[0] as number;
    ends =
      character === "*"
        ? Array.from({ length: name.length - first + 1 }, (_, offset) => first + offset)
        : ends.flatMap((end) => (end < name.length && [name[end], "?"].includes(character) ? end + 1 : []));
  }
  return ends.includes(name.length);
}

function names({ hosts }: Entry, name: string): boolean {
  const [, salt, hash] = /^\|1\|(.*)\|(.*)$/.exec(hosts) ?? [];
  if (salt) return createHmac("sha1", Buffer.from(salt, "base64")).update(name).digest("base64") === hash;
  const patterns = hosts.toLowerCase().split(",");
  const matching = patterns.filter((pattern) => matchesPattern(pattern.replace(/^!/, ""), name));
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith("!"));
}

/** How the file names a host. */
export function knownHostsName(host: string, port: number = DEFAULT_PORT): string {
  const name = bareHost(host).toLowerCase();
  return port === DEFAULT_PORT ? name : `[${name}]:${port}`;
}

const parsed = new Map<string, Entry[]>();

/** Of two keys of one type, the later counts. Damaged lines are passed over, as OpenSSH does. */
export function knownHostKey(text: string, host: string, port?: number): string | undefined {
  if (!parsed.has(text))
    parsed.set(
      text,
      linesOf(text).flatMap((entry) => (entry && !whyNotHostKey(entry.key) ? entry : [])),
    );
  const entries = (parsed.get(text) as Entry[]).filter((entry) => names(entry, knownHostsName(host, port)));
  const revoked = entries.flatMap(({ marker, key }) => (marker === "@revoked" ? key : []));
  const keys = entries.flatMap(({ marker, key }) => (marker || revoked.includes(key) ? [] : key)).reverse();
  return PREFERRED_TYPES.flatMap((type) => keys.filter((key) => type.test(key)))[0];
}

/** The login with the file's keys for the machine and its bastion, where it pins none itself. */
export function withKnownHosts(
  host: string,
  ssh: SshAccess | undefined,
  text: string | undefined,
): SshAccess | undefined {
  if (text === undefined) return ssh;
  const proxy = ssh?.proxy;
  return {
    ...ssh,
    hostKey: ssh?.hostKey ?? knownHostKey(text, host, ssh?.port),
    ...(proxy && { proxy: { ...proxy, hostKey: proxy.hostKey ?? knownHostKey(text, proxy.host, proxy.port) } }),
  };
}

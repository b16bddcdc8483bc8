// Takes secrets out of logs: whatever looks like one, and whatever the stack knows to be one.
import type { StackMachine } from "./stack";

const HIDDEN = "[secret]";
/** Shorter texts are too common to hide wherever they occur. A password is hidden at any length. */
const SHORTEST_HIDDEN = 8;

/** Each matches the secret alone. */
const PATTERNS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(-----END [A-Z ]*PRIVATE KEY-----|$)/g,
  // A join token, a service account's token, and an AWS access key.
  /\b[a-z0-9]{6}\.[a-z0-9]{16}\b/g,
  /\beyJ[\w-]+\.[\w-]+\.[\w-]*/g,
  /\bA[KS]IA[A-Z0-9]{16}\b/g,
  /(?<=:\/\/)[^/\s@]+(?=@)/g,
  /(?<=\b(Bearer|Basic) )[\w+/=.-]{8,}/g,
  /(?<=(password|passphrase|secret|token|key-data|access_?key|signature|\bauth)\\?["']? ?[:=] ?\\?["']?)[^\s"'\\,&}]+/gi,
];

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** A script may print only the secret that was put into one of its lines. Paths are left, since logs are full of them. */
function partsOf(text: string): string[] {
  const words = text.split(/[^\w+/.~@%!#^*-]+/).filter((word) => !word.startsWith("/"));
  return [...text.split("\n").map((line) => line.trim()), ...words].filter((part) => part.length >= SHORTEST_HIDDEN);
}

/**
 * The state does not say which of a node's arguments are secrets. But its summary for previews shows only those that are
 * not, so every text that is missing from the summary is taken for one. A registry's settings are JSON.
 */
export function secretsOf({ ssh, prepare, summary = "" }: StackMachine): string[] {
  const logins = [ssh, ssh?.proxy].flatMap((login) => [login?.password, login?.privateKeyPassword]);
  const { args, node } = prepare?.plan ?? {};
  const registries = (args?.registries ?? []).map(({ config }) => JSON.parse(config));
  const unshown = textsIn([args, registries, node, ssh])
    .flatMap(partsOf)
    .filter((part) => !summary.includes(part));
  return [...logins.filter((text): text is string => Boolean(text)), ...unshown];
}

/** All secrets are looked for in the original text, since hiding one could spoil the match of another that overlaps it. */
export function redactor(secrets: string[]): (text: string) => string {
  const known = [...new Set(secrets)].map((secret) => new RegExp(secret.replace(/[^\w\s]/g, "\\$&"), "g"));
  return (text) => {
    const matches = [...PATTERNS, ...known].flatMap((pattern) => [...text.matchAll(pattern)]);
    let [redacted, hiddenUntil] = ["", 0];
    for (const { index, 0: secret } of matches.sort((a, b) => a.index - b.index)) {
      if (index > hiddenUntil || redacted === "") redacted += text.slice(hiddenUntil, index) + HIDDEN;
      hiddenUntil = Math.max(hiddenUntil, index + secret.length);
    }
    return redacted + text.slice(hiddenUntil);
  };
}

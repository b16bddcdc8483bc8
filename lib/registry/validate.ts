import * as z from "zod";
import { whyNotEndpoint } from "../validation/addresses";
import { format, mapOf, pemCertificates, secretFormat, whyNotLine } from "../validation/formats";
import type { Problem } from "../validation/problems";
import { problemsOf, quoted, under } from "../validation/problems";
import { isMap, UNKNOWN, valueAt } from "../validation/values";
import { CREDENTIAL_PLUGINS } from "./plugins/catalog";
import { cleanHost, cleanPassword, cleanPath } from "./settings";

const MAX_LOGIN = 65_536;
const MAX_CERTIFICATES = 1_048_576;
const PATH_PART = /^[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*$/;
const PLUGINS = Object.entries(CREDENTIAL_PLUGINS);

const schema = z.strictObject({
  host: format(whyNotRegistryHost),
  basic: z.strictObject({ username: secretFormat(whyNotUsername), password: secretFormat(whyNotPassword) }).optional(),
  caCertificate: z.string().max(MAX_CERTIFICATES).pipe(pemCertificates).optional(),
  plainHttp: z.boolean().optional(),
  mirrorOf: mapOf((key) => whyNotRegistryHost(key) ?? whyNotInImageNames(key), format(whyNotPath)).optional(),
  ...Object.fromEntries(PLUGINS.map(([name]) => [name, z.unknown().optional()])),
});

/** Everything that is wrong with a PrivateRegistry's arguments, parts of which may be UNKNOWN. */
export function privateRegistryProblems(args: unknown): Problem[] {
  const problems = problemsOf(schema, args);
  if (!isMap(args)) return problems;
  const host = typeof args.host === "string" && !whyNotRegistryHost(args.host) ? cleanHost(args.host) : undefined;
  return [...problems, ...hostProblems(args, host), ...conflicts(args), ...pluginProblems(args, host)];
}

/** What is allowed, but will stop working one day. */
export function privateRegistryWarnings(args: unknown): string[] {
  const host = valueAt(args, ["host"]);
  return PLUGINS.flatMap(([name, plugin]) => {
    if (isGiven(valueAt(args, ["basic"])) && typeof host === "string" && plugin.serves(cleanHost(host))) {
      return [`this registry's passwords expire within hours, and nodes cannot renew basic. Use ${name} instead.`];
    }
    return plugin.warnings(valueAt(args, [name]));
  });
}

// An unknown value may turn out to be undefined, so it conflicts with nothing yet.
function isGiven(value: unknown): boolean {
  return value !== undefined && value !== UNKNOWN;
}

function upstreams(args: Record<string, unknown>): string[] {
  return isMap(args.mirrorOf) ? Object.entries(args.mirrorOf).flatMap(([k, v]) => (v === undefined ? [] : [k])) : [];
}

function hostProblems(args: Record<string, unknown>, host: string | undefined): Problem[] {
  const problems: Problem[] = [];
  // A mirror's own name never stands in an image's.
  const reason = host !== undefined && args.mirrorOf === undefined && whyNotInImageNames(host);
  if (reason) problems.push({ path: ["host"], message: `is ${quoted(host)}, which ${reason}` });
  const seen = new Set<string>();
  for (const key of upstreams(args)) {
    const upstream = cleanHost(key);
    if (upstream === host) problems.push({ path: ["mirrorOf", key], message: "is this registry itself: remove it" });
    if (seen.has(upstream)) {
      problems.push({ path: ["mirrorOf", key], message: `names ${quoted(upstream)} a second time: keep one` });
    }
    seen.add(upstream);
  }
  return problems;
}

function conflicts(args: Record<string, unknown>): Problem[] {
  const [first, ...others] = ["basic", ...Object.keys(CREDENTIAL_PLUGINS)].filter((name) => isGiven(args[name]));
  const problems = others.map((name) => ({ path: [name], message: `is set beside ${first}: keep one way to log in` }));
  if (args.plainHttp === true && isGiven(args.caCertificate)) {
    problems.push({ path: ["caCertificate"], message: "has no use beside plainHttp, which turns TLS off: keep one" });
  }
  return problems;
}

function pluginProblems(args: Record<string, unknown>, host: string | undefined): Problem[] {
  return PLUGINS.filter(([name]) => isGiven(args[name])).flatMap(([name, plugin]) => {
    const problems = under([name], plugin.problems(args[name]));
    if (host !== undefined && !plugin.serves(host)) {
      problems.push({ path: ["host"], message: `is ${quoted(host)}, but ${name} needs ${plugin.hostForms}` });
    }
    if (args.plainHttp === true) {
      problems.push({ path: ["plainHttp"], message: `would send the tokens of ${name} unprotected: remove it` });
    }
    if (upstreams(args).length > 0) {
      problems.push({
        path: ["mirrorOf"],
        message: `cannot be used with ${name}, because the kubelet fetches tokens only for the host in an image's name: name this registry in your images and in imageRepository instead`,
      });
    }
    return problems;
  });
}

function whyNotRegistryHost(text: string): string | undefined {
  const host = cleanHost(text);
  if (host.startsWith("http://")) return "has a scheme: give only host or host:port, and set plainHttp";
  if (host.includes("@")) return "includes a login: give only host or host:port, and the login in basic";
  if (/^[^[/]*:[^/]*:/.test(host.slice(0, 64))) return "has several colons: put an IPv6 address in brackets";
  return whyNotEndpoint(host);
}

function whyNotInImageNames(host: string): string | undefined {
  if (/[.:]/.test(host) || cleanHost(host) === "localhost") return undefined;
  return "an image's name would take for an account on Docker Hub: add its domain or its port";
}

function whyNotUsername(text: string): string | undefined {
  if (text.length > MAX_LOGIN) return `is longer than ${MAX_LOGIN} characters`;
  return text.includes(":")
    ? "contains a colon, which HTTP basic authentication cannot carry"
    : whyNotLine(text.trim());
}

function whyNotPassword(text: string): string | undefined {
  if (text.length > MAX_LOGIN) return `is longer than ${MAX_LOGIN} characters`;
  const password = cleanPassword(text);
  if (password.trim() === "") return "is empty: give the password, or leave out basic to pull anonymously";
  if (password !== password.trim()) return "starts or ends with a blank: remove it";
  return /[^\P{Cc}\t\r\n]|\p{Cs}/u.test(password) ? "contains a control character: give it as UTF-8 text" : undefined;
}

function whyNotPath(text: string): string | undefined {
  if (text.length > 255) return "is longer than 255 characters";
  const path = cleanPath(text);
  if (path.includes("://")) return "is a URL: give only the path below this registry, such as hub-cache";
  if (/^v2(\/|$)/.test(path)) return "starts with the API's own v2: give only what follows it";
  if (path === "" || path.split("/").every((part) => PATH_PART.test(part))) return undefined;
  return "is not a repository path: use lower-case letters and digits, joined by dots, dashes, underscores or slashes";
}

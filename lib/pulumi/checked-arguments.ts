import * as pulumi from "@pulumi/pulumi";
import type { Problem } from "../validation/problems";
import { describeProblems, pathText, quoted } from "../validation/problems";
import { isMap, UNKNOWN, valueAt } from "../validation/values";
import { detachedPromise, openOutput, plainError } from "./internals/sdk";

type Path = Problem["path"];

/** The paths of the secret Outputs in some arguments, and every string and number inside them, by path. */
interface Secrets {
  paths: Path[];
  values: Map<string, string>;
}

const MAX_DEPTH = 64;

class TooDeep extends Error {
  constructor(readonly path: Path) {
    super(`contains itself, or is nested more than ${MAX_DEPTH} levels deep`);
  }
}

/** An input with every Output and promise in it resolved, and UNKNOWN wherever a preview does not know the value. */
export function knownValue(input: unknown): Promise<unknown> {
  return resolve(input, [], [], { paths: [], values: new Map() });
}

/**
 * Checks a component's arguments as far as they are known, and rejects with one error that lists every problem.
 * The error shows no stack trace and no secret value. The keys of a secret map do show, as part of a path.
 */
export function checkArguments(...request: Parameters<typeof refuseIfInvalid>): Promise<void> {
  return detachedPromise(refuseIfInvalid(...request));
}

async function refuseIfInvalid(
  resource: pulumi.Resource,
  kind: string,
  name: string,
  args: unknown,
  check: (args: unknown) => Problem[],
): Promise<void> {
  const secrets: Secrets = { paths: [], values: new Map() };
  const problems = await resolve(args, [], [], secrets).then(check, (error: unknown) =>
    error instanceof TooDeep ? [{ path: error.path, message: error.message }] : Promise.reject(error),
  );
  if (problems.length === 0) return;
  const shown = problems.map((problem) => explainEmptyOutput(withoutSecrets(problem, secrets), args));
  // Until the component is registered no child listens, and Node would warn of a rejection handled late.
  await knownValue(resource.urn);
  return refusal(resource, describeProblems(kind, name, shown));
}

/** Outside a preview, the outputs of a resource that Pulumi has left out are undefined. */
function explainEmptyOutput({ path, message }: Problem, args: unknown): Problem {
  const isEmptyOutput = message === "is required" && pulumi.Output.isInstance(valueAt(args, path));
  if (!isEmptyOutput) return { path, message };
  return {
    path,
    message: `${message}, and its Output has no value. With --target, target the resource that it comes from too`,
  };
}

/** Fails the program, without a stack trace. Inside an `apply`, return this and never throw. */
export function refusal(resource: pulumi.Resource, message: string): Promise<never> {
  const error = plainError(resource, message);
  return detachedPromise(Promise.resolve().then(() => Promise.reject(error)));
}

async function resolve(value: unknown, path: Path, parents: unknown[], secrets: Secrets): Promise<unknown> {
  if (pulumi.Output.isInstance(value)) {
    const [{ value: inner, isKnown }, isSecret] = await Promise.all([openOutput(value), pulumi.isSecret(value)]);
    if (isSecret) secrets.paths.push(path);
    return isKnown || pulumi.containsUnknowns(inner) ? resolve(inner, path, parents, secrets) : UNKNOWN;
  }
  if (value instanceof Promise) return resolve(await value, path, parents, secrets);
  if (pulumi.isUnknown(value)) return UNKNOWN;
  if (pulumi.Resource.isInstance(value)) return value;
  if (!Array.isArray(value) && !isMap(value)) {
    const printable = typeof value === "string" || typeof value === "number";
    if (printable && secrets.paths.some((secret) => startsWith(path, secret)))
      secrets.values.set(pathText(path), String(value).trim());
    return value;
  }
  if (parents.includes(value)) throw new TooDeep(path);
  if (parents.length > MAX_DEPTH) throw new TooDeep(path.slice(0, 3));
  const chain = [...parents, value];
  const child = (item: unknown, step: string | number): Promise<unknown> =>
    resolve(item, [...path, step], chain, secrets);
  if (Array.isArray(value)) return Promise.all(value.map(child));
  return Object.fromEntries(await Promise.all(Object.entries(value).map(async ([k, v]) => [k, await child(v, k)])));
}

/** A problem about a secret loses all that it quotes; any other loses the secrets that it mentions. */
function withoutSecrets({ path, message }: Problem, secrets: Secrets): Problem {
  const aboutSecret = secrets.paths.some((secret) => startsWith(path, secret));
  const values = [...new Set(secrets.values.values())]
    .filter((value) => value !== "")
    .sort((a, b) => b.length - a.length);
  const mentionsSecret = (quote: string): boolean => values.some((value) => quote.includes(quoted(value).slice(1, -1)));
  // Double quotes after a bracket belong to a path, as in labels["a b"].
  let shown = message.replace(/(\[?)("(?:[^"\\]|\\.)*")/g, (whole: string, bracket: string, quote: string) =>
    !bracket && (aboutSecret || mentionsSecret(quote)) ? "[secret]" : whole,
  );
  for (const value of values) {
    // Blanking a short word in every message would garble them, and so give the word away.
    if (value.length >= 12) shown = shown.replaceAll(value, "[secret]");
    else if (secrets.values.get(pathText(path)) === value) shown = blank(shown, value);
  }
  return { path, message: shown };
}

/** Replaces a value wherever it is not part of a longer word. */
function blank(message: string, value: string): string {
  const isWord = (character = ""): boolean => /\w/.test(character);
  return message.replaceAll(value, (_: string, at: number) =>
    isWord(message[at - 1]) || isWord(message[at + value.length]) ? value : "[secret]",
  );
}

function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, i) => path[i] === step);
}

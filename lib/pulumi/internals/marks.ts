// The marks by which Pulumi tells its own values, also across copies of its SDK. They are not documented.
// This file does not load Pulumi, so validation and the companion command can use it. sdk.ts has the other internals.

const hasMark = (value: unknown, mark: string): boolean => typeof value === "object" && value !== null && mark in value;

/** An Output or a promise: a value that a constructor cannot look at. */
export function isPending(value: unknown): boolean {
  return value instanceof Promise || hasMark(value, "__pulumiOutput");
}

export function isResource(value: unknown): boolean {
  return hasMark(value, "__pulumiResource");
}

/** Parses the text of `pulumi stack export --show-secrets`, with each secret replaced by its value. */
export function parseExportedState<T>(text: string): T {
  return JSON.parse(text, (_key, value) => {
    const isSecret = hasMark(value, "4dabf18193072939515e22adb298388d") && value.plaintext !== undefined;
    return isSecret ? parseExportedState(value.plaintext) : value;
  });
}

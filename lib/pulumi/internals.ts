/**
 * Makes a resource without the stack traces that the SDK takes for every property, which serve only to debug its own
 * promises and cost a third of a large program's time. The resource's source position is taken regardless.
 */
export function untraced<T>(make: () => T): T {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  try {
    return make();
  } finally {
    Error.stackTraceLimit = limit;
  }
}

// Values as they travel between the engine and a provider, and the inputs that each resource takes.
const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
const SIGNATURE = "4dabf18193072939515e22adb298388d";
const SECRET = "1b47061264138c4ac30d75fd1eb44270";

/** The value with every secret in it unwrapped. */
function reveal(value) {
  if (Array.isArray(value)) return value.map(reveal);
  if (value === null || typeof value !== "object") return value;
  if (value[SIGNATURE] === SECRET) return reveal(value.value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, reveal(item)]));
}

const conceal = (value) => (value[SIGNATURE] === SECRET ? value : { [SIGNATURE]: SECRET, value });

/** Marks the credentials in a connection as secrets of their own, inside the one that the SDK made of the whole. */
function concealCredentials(value) {
  if (value === null || typeof value !== "object") return value;
  const credentials = ["password", "privateKey", "privateKeyPassword"];
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      credentials.includes(key) && item !== null ? conceal(item) : concealCredentials(item),
    ]),
  );
}

/** The inputs as they are saved. */
const checked = (inputs) =>
  inputs.connection ? { ...inputs, connection: concealCredentials(inputs.connection) } : inputs;

const login = {
  host: "string",
  port: "number",
  user: "string",
  password: "string",
  privateKey: "string",
  privateKeyPassword: "string",
  agentSocketPath: "string",
  hostKey: "string",
  dialErrorLimit: "number",
  perDialTimeout: "number",
};
const common = {
  create: "string",
  update: "string",
  delete: "string",
  stdin: "string",
  logging: "string",
  triggers: "array",
  environment: { "*": "string" },
  addPreviousOutputInEnv: "boolean",
};
const shapes = {
  "command:remote:Command": { ...common, connection: { ...login, proxy: login } },
  "command:local:Command": { ...common, interpreter: "array", dir: "string" },
};

function mismatches(shape, value, path) {
  if (value === UNKNOWN || value === null) return [];
  const problem = (at, reason) => [{ property: at.join("."), reason }];
  const expected = typeof shape === "string" ? shape : "object";
  const found = Array.isArray(value) ? "array" : typeof value;
  if (found !== expected) return problem(path, `'${path.at(-1)}' must be a ${expected}; got a ${found}`);
  if (expected !== "object") return [];
  const missing = shape.host && value.host == null ? problem([...path, "host"], "Missing required field 'host'") : [];
  return missing.concat(
    Object.entries(value).flatMap(([key, item]) => {
      const inner = shape[key] ?? shape["*"];
      if (inner) return mismatches(inner, item, [...path, key]);
      return problem([...path, key], `Unrecognized field '${key}'`);
    }),
  );
}

/** What is wrong with a resource's inputs, as `{ property, reason }`. */
function problemsOf(type, inputs) {
  if (!shapes[type]) throw new Error(`the lab's stand-in for the command plugin has no ${type}`);
  return mismatches(shapes[type], reveal(inputs), []);
}

module.exports = { UNKNOWN, reveal, checked, problemsOf };

// The lifecycle that both commands share. State is the inputs, secret where they were, plus a plain stdout and stderr.
const { randomBytes } = require("node:crypto");
const { isDeepStrictEqual } = require("node:util");
const { capture } = require("./capture.cjs");
const { UNKNOWN, reveal } = require("./inputs.cjs");

const UNKNOWN_OUTPUT = { stdout: UNKNOWN, stderr: UNKNOWN };

/** The keys that differ. A value that only became secret differs too. */
function changes(olds, news) {
  return Object.keys({ ...olds, ...news }).filter((key) => !isDeepStrictEqual(olds[key] ?? null, news[key] ?? null));
}

/** The inputs, with each ignored one taken from the saved state. */
function ignoring(keys, state, inputs) {
  return { ...inputs, ...Object.fromEntries(keys.filter((key) => key in state).map((key) => [key, state[key]])) };
}

/** Runs the first of the named scripts that is set. With none, the previous output stands. */
async function run(context, state, ...scripts) {
  const args = reveal(state);
  const script = scripts.map((name) => args[name]).find((text) => text != null);
  if (script === undefined) return { stdout: args.stdout, stderr: args.stderr };

  const previous = {};
  if (args.addPreviousOutputInEnv !== false) {
    if (args.stdout) previous.PULUMI_COMMAND_STDOUT = args.stdout;
    if (args.stderr) previous.PULUMI_COMMAND_STDERR = args.stderr;
  }
  const { start } = require(context.type === "command:remote:Command" ? "./remote.cjs" : "./local.cjs");
  return capture(context, script, args.logging, await start(context, script, args, previous));
}

async function create(context, inputs) {
  const output = context.preview ? UNKNOWN_OUTPUT : await run(context, { ...inputs, stdout: "", stderr: "" }, "create");
  return { id: context.name + randomBytes(4).toString("hex"), state: { ...inputs, ...output } };
}

async function update(context, olds, inputs) {
  const state = { ...inputs, stdout: reveal(olds.stdout), stderr: reveal(olds.stderr) };
  if (!context.preview) return { ...state, ...(await run(context, state, "update", "create")) };
  // An input that is merely added leaves the old output standing in a preview, though the script will run again.
  const unsure = changes(olds, inputs).some(
    (key) => !(key in UNKNOWN_OUTPUT) && (key in olds || inputs[key] === UNKNOWN),
  );
  return unsure ? { ...state, ...UNKNOWN_OUTPUT } : state;
}

const remove = (context, state) => run(context, state, "delete");

module.exports = { changes, ignoring, create, update, remove };

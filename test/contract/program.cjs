// The contract's Pulumi program. Edition 1 creates, 2 changes, 3 reverts a failed change; "invalid" has bad inputs.
const fs = require("node:fs");
const pulumi = require("@pulumi/pulumi");
const command = require("@pulumi/command");

const { edition, dir, keys, ports, agent } = JSON.parse(fs.readFileSync("given.json", "utf8"));
const first = edition === 1;
const either = (before, after) => (first ? before : after);
const main = { host: "127.0.0.1", port: ports.main, privateKey: keys.user.private, dialErrorLimit: 0 };
const bastion = { ...main, port: ports.bastion, privateKey: keys.bastionUser.private };
const previous = "$(printenv PULUMI_COMMAND_STDOUT)|$(printenv PULUMI_COMMAND_STDERR)";

/** Writes down what the program sees of a resource. */
async function watch(name, resource) {
  const seen = {};
  for (const key of ["stdout", "stderr", "stdin", "create", "environment", "connection"]) {
    if (resource[key])
      seen[key] = { value: await resource[key].promise(), secret: await pulumi.isSecret(resource[key]) };
  }
  fs.writeFileSync(`${dir}/seen/${name}`, JSON.stringify(seen));
}

function declare(kind, name, args, opts) {
  const full = `${kind}-${name}`;
  const note = (what) => `echo "${full} ${what}" >> ${dir}/ran`;
  const defaults = kind === "remote" ? { connection: main } : {};
  const resource = new command[kind].Command(full, { ...defaults, ...(args.call ? args(note) : args) }, opts);
  // The outputs of a failed resource may reject. The suite reads failures from the engine's events.
  watch(full, resource).catch(() => {});
  return resource;
}
const remote = (...args) => declare("remote", ...args);
const local = (...args) => declare("local", ...args);
const scripts = (note, detail = "$(cat)") =>
  Object.fromEntries(
    ["create", "update", "delete"].map((s) => [s, `${note(`${s} ${detail}`)}; echo ${s}d; echo e >&2`]),
  );

function streams(add) {
  add("newlines", { create: String.raw`printf ' a\r\n\n'; printf 'b\n' >&2` });
  add("stdin", { create: "cat", stdin: "é 'x' \"$HOME\" `id` \\\r\n€", logging: "none" });
  add("no-stdin", { create: "wc -c; test -t 1 || echo no terminal" });
  add("large", { create: "cat", stdin: "€".repeat(50_000), logging: "none" });
  add("secret", { create: "tr a-z A-Z", stdin: pulumi.secret("hidden-input"), logging: "none" });
  add("secret-part", { create: "true", environment: { ACCEPTED: pulumi.secret("hidden-variable") } });
  add(
    "secret-output",
    (note) => ({ create: "cat", delete: note(previous), stdin: pulumi.secret("hidden-output"), logging: "none" }),
    { additionalSecretOutputs: ["stdout", "stderr"] },
  );
  add("environment", { create: 'echo "$ACCEPTED"', environment: { ACCEPTED: "a b=$c" } });
  for (const logging of [undefined, "stdoutAndStderr", "stdout", "stderr", "none"]) {
    add(`log-${logging}`, { create: "echo out; echo err >&2", logging });
  }
  if (!first) return;
  add("fails", (note) => ({
    create: 'cat >/dev/null; echo "out$((1+1))"; echo err$((1+2)) >&2; exit 3',
    delete: note("delete"),
    stdin: "unshown-input",
    logging: "none",
  }));
  add("fails-loudly", { create: "seq 1 20000; exit 1", logging: "none" });
}

function lifecycle(add) {
  const stdin = either("one", "two");
  const source = add("changed", (note) => ({ ...scripts(note), stdin }));
  add("dependent", (note) => ({ ...scripts(note), stdin: source.stdout }));
  add("frozen", { create: "cat", stdin: pulumi.secret(source.stdout), logging: "none" }, { ignoreChanges: ["*"] });
  add("same", (note) => ({ ...scripts(note), stdin: pulumi.secret("one"), triggers: [{ a: [1] }] }));
  add("no-update", (note) => ({ create: note("create $(cat)"), stdin }));
  add("no-scripts", { stdin });
  add("delete-edited", (note) => ({ create: note("create"), delete: either("true", ":") }));
  add("input-added", (note) => ({ ...scripts(note), stdin: either(undefined, "two") }));
  add("made-secret", (note) => ({ ...scripts(note), stdin: either("one", pulumi.secret("one")) }));
  add("options", (note) => scripts(note), { retainOnDelete: !first });
  add("trigger", (note) => ({ ...scripts(note), stdin, triggers: [stdin] }));
  add("trigger-added", (note) => ({ ...scripts(note), stdin, triggers: either(undefined, [1]) }));
  add("ignored", (note) => ({ ...scripts(note), stdin }), { ignoreChanges: ["stdin"] });
  add("all-ignored", (note) => ({ ...scripts(note, stdin), stdin: pulumi.secret(stdin) }), { ignoreChanges: ["*"] });
  add("previous", (note) => ({ ...scripts(note, previous), stdin }));
  add("no-previous", (note) => ({ ...scripts(note, previous), stdin, addPreviousOutputInEnv: false }));
  add("update-fails", (note) => ({ create: "echo old", update: `${note("update")}; false`, stdin }));
  add("reverted", { create: "true", update: "false", stdin: edition === 2 ? "two" : "one" });
  add("retried", (note) => ({ create: `${note("create")}; ${either("false", "true")}`, delete: note("delete") }));
  add("delete-fails", (note) => ({ delete: `${note("delete")}; test -e ${dir}/may-delete` }));
  if (first) add("removed", (note) => ({ ...scripts(note), stdin }));
}

function connections() {
  const login = (name, settings, opts) =>
    remote(name, { create: 'echo "$(id -un) on $SERVER"', connection: { ...main, ...settings } }, opts);
  const byPassword = { port: ports.password, privateKey: undefined, password: "correct horse" };
  login("host-key", { hostKey: keys.host.public });
  login("locked-key", { privateKey: keys.locked.private, privateKeyPassword: "open sesame" });
  login("agent", { privateKey: undefined, agentSocketPath: agent });
  login("ambient-agent", { privateKey: undefined });
  login("password", { ...byPassword, user: "password" });
  login("keyboard", { ...byPassword, user: "keyboard-interactive" });
  login("proxy", { hostKey: keys.host.public, proxy: { ...bastion, hostKey: keys.bastionHost.public } });
  login("slow", { port: ports.slow, dialErrorLimit: -1 });

  const address = local(
    "address",
    { create: "cat", stdin: pulumi.secret(main.host) },
    { additionalSecretOutputs: ["stdout"] },
  );
  login("late-host", { host: address.stdout });

  const moving = (note) => ({ ...scripts(note, "$SERVER"), connection: either(main, bastion) });
  remote("moved", moving);
  remote("pinned", (note) => ({ ...moving(note), stdin: either("one", "two") }), { ignoreChanges: ["connection"] });
  const privateKey = either(keys.user, keys.rotated).private;
  remote("rotated", (note) => ({ create: note("create"), connection: { ...main, privateKey } }));
  remote("previous-refused", (note) => ({ ...scripts(note, previous), stdin: either("1", "2"), connection: bastion }));
  remote("undialled", { stdin: either("one", "two"), connection: { ...main, port: ports.untouched } });
  remote("outlives", { create: "sleep 2; echo finished" }, { customTimeouts: { create: "1s" } });
  if (!first) return;

  login("wrong-host-key", { hostKey: keys.stranger.public, dialErrorLimit: 1 });
  login("rsa-host-key", { hostKey: keys.rsaHost.public });
  login("fingerprint", { hostKey: "SHA256:47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU" });
  login("wrong-key", { privateKey: keys.stranger.private, port: ports.counted, dialErrorLimit: 1 });
  login("wrong-password", { ...byPassword, user: "password", password: "wrong" });
  login("still-locked", { privateKey: keys.locked.private, port: ports.untouched });
  login("dead-agent", { agentSocketPath: `${dir}/no-agent.sock` });
  login("wrong-proxy-key", { proxy: { ...bastion, hostKey: keys.host.public } });
  login("wrong-key-behind-proxy", { hostKey: keys.stranger.public, proxy: bastion });
  login("limited", { port: ports.limited, dialErrorLimit: 2 });
  login("default-limit", { port: ports.byDefault, dialErrorLimit: undefined });
  login("endless", { port: ports.endless, dialErrorLimit: -1 }, { customTimeouts: { create: "1s" } });
  remote("refused-variable", (note) => ({ create: note("create"), environment: { REFUSED: "x" } }));
  remote("cut-off", { create: "kill -KILL $PPID" });
}

function processes() {
  local("defaults", { create: 'echo "$0|$PWD|$INHERITED"' });
  local("dir", { create: "pwd", dir });
  const create = 'console.log(require("fs").readFileSync(0, "utf8").length)';
  local("interpreter", { interpreter: [process.execPath, "-e"], create, stdin: "four" });
  if (!first) return;
  local("no-interpreter", { interpreter: [`${dir}/absent`], create: "true" });
  local("timed-out", { create: "exec sleep 300" }, { customTimeouts: { create: "1s" } });
}

if (edition === "invalid") {
  remote("invalid", { stdin: 5, connection: { ...main, sudo: true } });
} else {
  for (const add of [remote, local]) {
    streams(add);
    lifecycle(add);
  }
  connections();
  processes();
}

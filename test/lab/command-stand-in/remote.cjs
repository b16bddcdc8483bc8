const { dial } = require("./dial.cjs");

const refusal = (name) => `Unable to set '${name}'. The SSH server needs an AcceptEnv for it.`;

/**
 * Opens a session and starts the script, after `prepare(setenv)`. ssh2 sends variables without asking whether the
 * server took them, so this holds back its exec request and asks through its internals.
 */
function exec(client, script, prepare) {
  return new Promise((resolve, reject) => {
    const protocol = client._protocol;
    const send = protocol.exec.bind(protocol);
    protocol.exec = (id, ...rest) => {
      const setenv = (name, value) =>
        new Promise((answer) => {
          client._chanMgr.get(0)._callbacks.unshift((refused) => answer(!refused));
          protocol.env(id, name, value, true);
        });
      prepare(setenv)
        .then(() => send(id, ...rest))
        .catch(reject);
    };
    client.exec(script, (error, channel) => {
      if (error) reject(error);
      // The exit status can arrive in the same packet burst, so listen before yielding.
      else resolve({ channel, ended: ending(channel) });
    });
  });
}

async function ending(channel) {
  let failure = "wait: remote command exited without exit status or exit signal";
  channel.on("exit", (status, signal) => {
    if (signal) failure = `Process exited from signal ${signal.replace(/^SIG/, "")}`;
    else failure = status === 0 ? undefined : `Process exited with status ${status}`;
  });
  await Promise.all([
    new Promise((done) => channel.on("close", done)),
    new Promise((done) => channel.stderr.on("end", done)),
  ]);
  return failure;
}

/** Starts a script over a new connection, without a terminal. Nothing interrupts it, and the connection stays open. */
async function start(context, script, args, previous) {
  const client = await dial(context, args.connection);
  const { channel, ended } = await exec(client, script, async (setenv) => {
    for (const [name, value] of Object.entries(args.environment ?? {})) {
      if (!(await setenv(name, value)))
        throw new Error(`could not set environment variable "${name}": ${refusal(name)}`);
    }
    for (const [name, value] of Object.entries(previous)) {
      if (!(await setenv(name, value))) context.warn(refusal(name));
    }
  });
  channel.end(args.stdin || undefined);
  return { stdout: channel, stderr: channel.stderr, ended };
}

module.exports = { start };

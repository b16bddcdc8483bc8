const { spawn } = require("node:child_process");

/** Starts a script on this machine. A cancelled or timed-out operation kills it. */
function start({ signal }, script, args, previous) {
  const [program, ...words] = args.interpreter?.length ? args.interpreter : ["/bin/sh", "-c"];
  const child = spawn(program, [...words, script], {
    cwd: args.dir,
    env: { ...process.env, ...args.environment, ...previous },
    stdio: [args.stdin ? "pipe" : "ignore", "pipe", "pipe"],
    signal,
    killSignal: "SIGKILL",
  });
  // A script need not read its input.
  child.stdin?.on("error", () => {}).end(args.stdin);
  const ended = new Promise((resolve) => {
    child.on("error", (error) => error.name === "AbortError" || resolve(error.message));
    child.on("close", (status, killedBy) => {
      if (killedBy) resolve(`signal: ${killedBy === "SIGKILL" ? "killed" : killedBy}`);
      else resolve(status === 0 ? undefined : `exit status ${status}`);
    });
  });
  return { stdout: child.stdout, stderr: child.stderr, ended };
}

module.exports = { start };

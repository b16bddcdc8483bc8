const { createInterface } = require("node:readline");

const LONGEST_LOGGED_LINE = 64 * 1024;

/**
 * Logs and collects the two streams of a started script. `ended` resolves, after both streams have closed,
 * to why the script failed, or to nothing.
 */
async function capture(context, script, logging, { ended, ...streams }) {
  const chunks = [];
  let overlong = false;
  for (const name of ["stdout", "stderr"]) {
    streams[name].on("data", (bytes) => chunks.push({ name, bytes }));
    if (![name, "stdoutAndStderr"].includes(logging ?? "stdoutAndStderr")) continue;
    createInterface({ input: streams[name] }).on("line", (line) => {
      overlong ||= Buffer.byteLength(line) >= LONGEST_LOGGED_LINE;
      if (!overlong) context.status(line);
    });
  }
  const failure = await ended;
  const text = (...names) =>
    Buffer.concat(chunks.filter(({ name }) => names.includes(name)).map(({ bytes }) => bytes)).toString();

  if (overlong) throw new Error("the script logged a line of 64 KiB or more, on which the real plugin hangs for good");
  if (failure) throw new Error(`${failure}: running ${JSON.stringify(script)}:\n${text("stdout", "stderr")}`);
  return { stdout: text("stdout").replace(/\n$/, ""), stderr: text("stderr").replace(/\n$/, "") };
}

module.exports = { capture };

// A `pulumi up` that is still going, and what a user can do to it.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * Takes a `pulumi` that was started as the leader of a process group, and a function that frees the stack's lock.
 * `end`, `interrupt` and `kill` wait for it to go, and give { status, killed, output }. A signal leaves `status` null.
 */
export function runningUp({ child, seen, done }, unlock) {
  const exited = once(child, "exit");
  const isOver = () => child.exitCode !== null || child.signalCode !== null;
  let signalled = false;

  /** To the whole group, as a terminal sends it. */
  function signal(name) {
    if (isOver()) return;
    signalled = true;
    process.kill(-child.pid, name);
  }

  /** Lets the run end by itself, and kills it if that takes too long. */
  async function end(limitSeconds) {
    const timer = setTimeout(() => signal("SIGKILL"), limitSeconds * 1000);
    await exited;
    clearTimeout(timer);
    // The last output comes after the exit, but a process that outlives `pulumi` may keep the pipes open.
    await Promise.race([done, sleep(1000)]);
    if (signalled) await unlock();
    return { status: child.exitCode, killed: child.signalCode === "SIGKILL", output: seen.output };
  }

  return {
    end,
    isOver,
    printed: () => seen.output,
    /** True once the output matches `moment`, or that function of the output is true. False if the run ends first. */
    async reaches(moment) {
      while (!(moment instanceof RegExp ? moment.test(seen.output) : await moment(seen.output))) {
        if (isOver()) return false;
        await sleep(50);
      }
      return true;
    },
    /** Ctrl-C, after which Pulumi waits for the steps that have begun. A second one makes it leave at once. */
    async interrupt({ twice = false, limitSeconds = 300 } = {}) {
      signal("SIGINT");
      if (twice) {
        await sleep(1000);
        signal("SIGINT");
      }
      return end(limitSeconds);
    },
    /** kill -9. */
    kill() {
      signal("SIGKILL");
      return end(0);
    },
  };
}

/** A moment for `reaches`: when a line of shell succeeds on a machine. The machine waits itself, which costs far less. */
export function whenOn(lab, machine, condition) {
  let reached = false;
  lab.ssh(machine, `until { ${condition}; } 2>/dev/null; do ((SECONDS < 600)) || exit; sleep 0.1; done`).then(
    () => (reached = true),
    () => {},
  );
  return () => reached;
}

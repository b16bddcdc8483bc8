// Tells from what ssh left behind whether a machine is away, which may be skipped, or something is wrong.

export interface Trouble {
  kind: "unreachable" | "refused" | "host-key" | "no-ssh" | "failed";
  /** Completes "w1 was not wiped: ...". */
  reason: string;
  /** The script ended by itself, and so had its say. */
  ranToEnd?: boolean;
}

export type Outcome = { kind: "done"; stdout: string } | Trouble;

export interface SshTrace {
  status: number | null;
  /** The limit, if it ran out. */
  timedOutAfterSeconds?: number;
  stdout: string;
  stderr: string;
  machineLog: string;
  bastionLog: string;
}

const LOGGED_IN = /^Authenticated to /m;
const REFUSED = /Permission denied \(|Too many authentication failures/;
const WRONG_HOST_KEY = /Host key verification failed/;
const NO_FORWARDING = /open failed: administratively prohibited/;
const AWAY =
  /Connection (refused|closed|reset)|timed out|No route to host|Network is unreachable|Host is down|Could not resolve hostname|open failed: connect failed/;

export const isLoggedIn = (log: string): boolean => LOGGED_IN.test(log);

function lineWith(pattern: RegExp, log: string): string | undefined {
  return log.split(/[\r\n]+/).find((line) => pattern.test(line));
}

function tail(text: string): string {
  return text
    .trim()
    .split(/[\r\n]+/)
    .slice(-10)
    .join("\n")
    .slice(-2000);
}

function loginTrouble(who: string, log: string, stderr: string): Trouble | undefined {
  if (WRONG_HOST_KEY.test(log)) return { kind: "host-key", reason: `${who} has another host key than the pinned one` };
  const refusal = lineWith(REFUSED, log);
  if (refusal === undefined) return undefined;
  const cause = /ssh_askpass: exec/.test(log + stderr)
    ? "ssh could not be given the password; set TMPDIR to a folder where programs may run"
    : (lineWith(/^Load key /, log)?.replace(/^Load key "[^"]*"/, "the private key cannot be read") ?? refusal);
  return { kind: "refused", reason: `${who} refused the login (${cause})` };
}

function dialTrouble({ status, stderr, machineLog, bastionLog, timedOutAfterSeconds }: SshTrace): Trouble {
  if (status === 127)
    return { kind: "no-ssh", reason: "there is no ssh program on the PATH; install OpenSSH's client" };
  const login = loginTrouble("its bastion", bastionLog, stderr) ?? loginTrouble("it", machineLog, stderr);
  if (login) return login;
  if (NO_FORWARDING.test(bastionLog)) return { kind: "refused", reason: "its bastion refused to forward to it" };

  const atBastion = lineWith(AWAY, bastionLog);
  if (atBastion && !isLoggedIn(bastionLog)) {
    return { kind: "unreachable", reason: `its bastion is unreachable (${atBastion})` };
  }
  const away = atBastion ?? lineWith(AWAY, machineLog);
  if (away) return { kind: "unreachable", reason: `it is unreachable (${away})` };
  if (timedOutAfterSeconds) return { kind: "unreachable", reason: "it is unreachable (no answer)" };
  return { kind: "failed", reason: `ssh failed: ${tail(`${bastionLog}\n${machineLog}\n${stderr}`)}` };
}

export function outcomeOf(trace: SshTrace): Outcome {
  if (trace.status === 0) return { kind: "done", stdout: trace.stdout };
  if (!isLoggedIn(trace.machineLog)) return dialTrouble(trace);

  let what = `the script failed with status ${trace.status}`;
  const ranToEnd = trace.status !== 255 && trace.status !== null;
  if (!ranToEnd) what = "the connection ended while the script ran";
  if (trace.timedOutAfterSeconds) what = `the script did not finish within ${trace.timedOutAfterSeconds} s`;
  const said = tail(trace.stderr);
  return { kind: "failed", reason: said ? `${what}: ${said}` : what, ranToEnd };
}

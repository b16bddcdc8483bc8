// Tells from what ssh left behind whether a machine is away, which may be skipped, or something is wrong.
import type { Hop } from "./files";

export interface Trouble {
  kind: "unreachable" | "refused" | "host-key" | "no-ssh" | "failed";
  /** Completes "w1 was not wiped: ...". */
  reason: string;
  /** The script ended by itself, and so had its say. */
  ranToEnd?: boolean;
  /** How often the hop that refused the login was sent its password. */
  wrongPasswords?: { hop: Hop; count: number };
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
  passwordsSent: Record<Hop, number>;
}

const LOGGED_IN = /^Authenticated to /m;
const REFUSED = /Permission denied \(|Too many authentication failures/;
const WRONG_HOST_KEY = /Host key verification failed/;
const NEW_HOST_KEY: Record<Hop, string> = {
  machine: "If you have reimaged or replaced it, give the node a new id, and correct any ssh.hostKey or knownHosts",
  bastion: "If you have reimaged or replaced the bastion, give its new key in ssh.proxy.hostKey or knownHosts",
};
const NO_FORWARDING = /open failed: administratively prohibited/;
const AWAY =
  /Connection (refused|closed|reset)|timed out|No route to host|Network is unreachable|Host is down|Could not resolve hostname|open failed: connect failed/;

/** Until it has booted, a machine refuses every user but root, whatever the password. */
const BOOTING = /System is booting up/;
/** What cloud images say to root. The oldest then exit with 0. */
const OTHER_USER = /^Please log ?in as the (user )?.*/;
const OTHER_USER_STATUS = 142;

const EXPIRIES: [RegExp, string][] = [
  [/password has expired|Password change required/, "password has expired. Log in by hand, and change it"],
  [/account has expired/, "account has expired. Renew it with chage, or log in as another user"],
];
/** From cluster/shell/base.sh: the step ran, and failed. */
const STEP_LOG = "The end of the log";
/** From cluster/shell/sudo.sh. */
const NO_SUDO = /^\S*: (\[Sudo\] .*)/m;

/** What an account says when it has let us in and can run no step, and what to do about it. */
const UNUSABLE_ACCOUNTS: [RegExp, string][] = [
  [
    /account is currently not available|allows sftp connections only/,
    "The account has no shell. Set ssh.user to one that has",
  ],
  ...EXPIRIES.map(([pattern, words]): [RegExp, string] => [pattern, `The ${words}`]),
  [/^\S*sh:.* (bash: (command )?not found|not found: bash)/, "Install bash"],
];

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

function loginTrouble(hop: Hop, log: string, { stderr, passwordsSent }: SshTrace): Trouble | undefined {
  const who = hop === "bastion" ? "its bastion" : "it";
  if (WRONG_HOST_KEY.test(log)) {
    const doubt = "Somebody may be intercepting the connection, so nothing was sent";
    return {
      kind: "host-key",
      reason: `${who} has another host key than the pinned one. ${doubt}. ${NEW_HOST_KEY[hop]}`,
    };
  }
  const expiry = EXPIRIES.find(([pattern]) => pattern.test(log + stderr));
  if (expiry) return { kind: "failed", reason: `${who} says that the ${expiry[1]}` };
  const refusal = lineWith(REFUSED, log);
  if (refusal === undefined) return undefined;
  const cause = /ssh_askpass: exec/.test(log + stderr)
    ? "ssh could not be given the password; set TMPDIR to a folder where programs may run"
    : (lineWith(/^Load key /, log)?.replace(/^Load key "[^"]*"/, "the private key cannot be read") ?? refusal);
  const reason = `${who} refused the login (${cause})`;
  const count = BOOTING.test(log + stderr) ? 0 : passwordsSent[hop];
  if (count === 0) return { kind: "refused", reason };
  const argument = hop === "bastion" ? "ssh.proxy" : "ssh";
  return {
    kind: "refused",
    reason: `${reason}. Check ${argument}.user and ${argument}.password`,
    wrongPasswords: { hop, count },
  };
}

/** A step prints no result unless it succeeds, so what a failure has on stdout is the account's own. */
function accountTrouble({ status, stdout, stderr }: SshTrace): Trouble | undefined {
  const says = (words: string, cure: string): Trouble => ({
    kind: "failed",
    reason: `the login runs no commands (${tail(words)}). ${cure}`,
  });
  if (stderr.includes(STEP_LOG)) return undefined;
  if (OTHER_USER.test(stdout) || (status === OTHER_USER_STATUS && stdout.trim()))
    return says(stdout, "Set ssh.user to the user that the image provides");
  if (status === 0) return undefined;
  const noSudo = NO_SUDO.exec(stderr)?.[1];
  if (noSudo) return { kind: "failed", reason: noSudo };
  const lastWords = stdout.trim() || stderr.trim().split("\n").slice(-2).join("\n");
  for (const [pattern, cure] of UNUSABLE_ACCOUNTS) {
    const line = lineWith(pattern, lastWords);
    if (line) return says(line, cure);
  }
  return undefined;
}

function dialTrouble(trace: SshTrace): Trouble {
  const { status, stderr, machineLog, bastionLog, timedOutAfterSeconds } = trace;
  if (status === 127)
    return { kind: "no-ssh", reason: "there is no ssh program on the PATH; install OpenSSH's client" };
  const login = loginTrouble("bastion", bastionLog, trace) ?? loginTrouble("machine", machineLog, trace);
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
  if (trace.status !== 0 && !isLoggedIn(trace.machineLog)) return dialTrouble(trace);
  const account = accountTrouble(trace);
  if (account) return account;
  if (trace.status === 0) return { kind: "done", stdout: trace.stdout };

  let what = `the script failed with status ${trace.status}`;
  const ranToEnd = trace.status !== 255 && trace.status !== null;
  if (!ranToEnd) what = "the connection ended while the script ran";
  if (trace.timedOutAfterSeconds)
    what = `the script did not finish within ${trace.timedOutAfterSeconds} s, which timeoutFactor multiplies`;
  const said = tail(trace.stderr);
  return { kind: "failed", reason: said ? `${what}: ${said}` : what, ranToEnd };
}

// sudo.sh with a stand-in for sudo, which says what the real ones say.

import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { scriptText } from "../../../lib/cluster/shell/scripts";
import { BASH_ENVIRONMENT } from "./shell";

/** Bash does not let EUID be set, so the script reads another variable. The PATH has no real sudo. */
function asOps(sudo) {
  const text = scriptText("cluster/shell/sudo").replace("EUID", "USER_ID");
  const code = `PATH=/absent NODE_NAME=w1 USER_ID=1000; id() { echo ops; }\n${sudo}\n${text}`;
  return spawnSync("bash", ["-c", code], { env: BASH_ENVIRONMENT, encoding: "utf8" });
}
const saying = (text) => `sudo() { echo "${text}" >&2; return 1; }`;

it.each([
  ["requiretty", saying("sudo: sorry, you must have a tty to run sudo"), /requiretty.*"Defaults:ops !requiretty"/],
  ["no sudo", "", /sudo is not installed\. Install it/],
  ["a user who is not listed", saying("ops is not in the sudoers file."), /sudoers does not allow.*NOPASSWD/],
  ["sudo-rs's refusal", saying("sudo-rs: I'm sorry ops. I'm afraid I can't do that"), /sudoers does not allow/],
  [
    "a rule for other programs only",
    `sudo() { [[ $2 == true ]] || { echo "Sorry, user ops is not allowed to execute '$2' as root" >&2; return 1; }; }`,
    /sudoers does not allow/,
  ],
  ["a password", saying("sudo: a password is required"), /cannot use sudo without a password.*NOPASSWD/],
  ["sudo-rs's password", saying("sudo-rs: interactive authentication is required"), /without a password/],
  ["anything else", saying("sudo: Account or password is expired\nsudo: more"), /password is expired sudo: more/],
])("names %s in one line", (_, sudo, cause) => {
  const { status, stderr } = asOps(sudo);
  expect(stderr).toMatch(/^w1: \[Sudo\] ops cannot use sudo.*\n$/);
  expect(stderr).toMatch(cause);
  expect(status).toBe(1);
});

it("asks sudo for its messages in English", () => {
  const sudo = `LC_ALL=POSIX; sudo() { [[ $LC_ALL == C ]] && echo "you must have a tty" >&2; return 1; }`;
  expect(asOps(sudo).stderr).toContain("requiretty");
});

it("hands the step to a sudo that works, though it warns", () => {
  const sudo = `SCRIPT=step; sudo() { echo "unable to resolve host" >&2; [[ $4 == *USER_ID* ]] || return 0; read -r text; echo "$text"; return 7; }`;
  expect(asOps(sudo)).toMatchObject({ status: 7, stdout: "step\n" });
});

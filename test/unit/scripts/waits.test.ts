import { describe, expect, it } from "vitest";
import { attemptOn, runOn } from "./machine";

// The make-believe machine's `sleep` moves the clock on by 30 s.
const TRUE_AT_FIFTH_TRY = "tries=0; is_there() { ((++tries == 5)); }";
const WAIT = `await 60 "the thing" "Look." is_there`;

describe("timeoutFactor", () => {
  it("lets a wait outlast its ordinary limit", () => {
    expect(attemptOn("worker", TRUE_AT_FIFTH_TRY, WAIT).failure).toEqual([
      "w1: gave up after 60 s waiting for the thing. Look.",
    ]);
    runOn("worker", "TIMEOUT_FACTOR=3", TRUE_AT_FIFTH_TRY, WAIT);
  });

  it("lengthens a program's limit", () => {
    expect(runOn("worker", "TIMEOUT_FACTOR=3; recorded timeout", "run_kubeadm init").calls).toEqual([
      "timeout 3600 kubeadm init",
    ]);
  });

  it.each([
    ["one of our limits", "within 60 false || true", true],
    ["one of kubeadm's", `echo "context deadline exceeded" >>"$LOG"`, true],
    ["a short question's answer", "within 10 false || true", false],
  ])("is named after %s: %s", (_, cause, named) => {
    const { stdout } = runOn("worker", "DOING=joining", cause, "explain_failure 1 none");
    expect(stdout.includes("raise timeoutFactor, which is 1")).toBe(named);
  });

  it("reaches an upgrade through a file, which cannot stand beside --patches", () => {
    const upgrade = (given) => runOn("worker", "recorded run_kubeadm", given, "run_upgrade node").calls[0];
    expect(upgrade("")).toMatch(/^run_kubeadm upgrade node --patches \S+$/);
    expect(upgrade('file "$STAGE/kubeadm$CONFIG/upgrade.yaml"')).toMatch(/^run_kubeadm upgrade node --config \S+$/);
  });
});

import { expect, test } from "vitest";
import { verdictOf } from "../../../lib/cluster/wipe/visits";

const verdict = (result, need = "required", mode = "release") =>
  verdictOf({ name: "w1", host: "192.0.2.21", need }, mode, { kind: "done", result });

test.each([
  ["member", "its cluster still has it as a Node or an etcd member"],
  ["unknown", "it cannot ask its cluster"],
  ["shared", "another component or stack also claims it"],
  ["replaced", "a newer roster holds it"],
])("a machine that answers %s is a warning with the way to wipe it, unless it was only a precaution", (result, why) => {
  const text = expect.stringMatching(
    `^w1 \\(192.0.2.21\\) was not wiped: ${why}.*: npx pulumi-kubeadm reset 192.0.2.21$`,
  );
  expect(verdict(result)).toEqual({ level: "warning", text });
  expect(verdict(result, "wanted")).toEqual({ level: "warning", text });
  expect(verdict(result, "precaution").level).toBe("quiet");
});

test("a member that was only to be stopped says that it was not", () => {
  expect(verdict("member", "wanted", "stop").text).toContain(
    "did not have its kubelet stopped: its cluster still has it",
  );
});

test.each([
  ["wiped", "progress"],
  ["stopped", "progress"],
  ["blank", "quiet"],
  ["kept", "quiet"],
  ["foreign", "quiet"],
])("a machine that answers %s is %s", (result, level) => {
  expect(verdict(result).level).toBe(level);
});

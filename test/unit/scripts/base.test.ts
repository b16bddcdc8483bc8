import { expect, it } from "vitest";
import { shell } from "./shell";

it.each([
  ["1.37.2", "1.37.3", true],
  ["1.37.9", "1.37.10", true],
  ["1.9.0", "1.10.0", true],
  ["1.37.3", "1.37.3", false],
  ["1.37.10", "1.37.9", false],
  ["1.38.0", "1.37.12", false],
  ["1.38.0-rc.1", "1.38.0", true],
  ["1.38.0", "1.38.0-rc.1", false],
])("is_older %s %s is %s", (a, b, expected) => {
  expect(shell().holds("is_older", a, b)).toBe(expected);
});

it.each([
  ["w1", ["w1", "w2"], true],
  ["w2", ["w1 w2 w3"], true],
  ["w1", ["w10", "aw1", "w1.example.com"], false],
  ["w*", ["w1"], false],
  ["w1", [], false],
])("has %s in %j is %s", (word, list, expected) => {
  expect(shell().holds("has", word, ...list)).toBe(expected);
});

it.each([
  ["a", ["a", "b", "c"], "b c"],
  ["b", ["a b c"], "a c"],
  ["c", ["a", "b", "c"], "a b"],
  ["w1", ["w10", "w1", "aw1"], "w10 aw1"],
  ["x", ["a", "b"], "a b"],
  ["a", ["a"], ""],
  ["a", [], ""],
])("without %s, %j is %j", (word, list, expected) => {
  expect(shell().run('without "$@"', word, ...list)).toBe(expected);
});

it("keeps the old file when the disk fills during a write, also where the caller tests the result", () => {
  const code = `echo old >file; cat() { printf ne; return 1; }
    echo new | write_file "$PWD/file" 600 || echo failed; command cat file`;
  expect(shell().run(code)).toBe("failed\nold");
});

it.each([
  ["notAfter=Jan  9 03:04:05 2027 GMT", "2027-01-09T03:04:05Z"],
  ["notBefore=Aug 08 00:00:00 2026 GMT", "2026-08-08T00:00:00Z"],
  ["notAfter=Dec 31 23:59:59 2036 GMT", "2036-12-31T23:59:59Z"],
])("reads OpenSSL's %s", (printed, time) => {
  expect(shell().run('openssl_time "$1"', printed)).toBe(time);
});

it("takes a certificate that cannot be read for one that has expired", () => {
  expect(shell().run("echo damaged >a.crt; certificate_time a.crt end")).toBe("0");
});

it("begins a result on a line of its own, after a greeting that does not end its line", () => {
  const code = 'STEP=""; echo key=value >"$WORK/result"; printf Welcome; exec 5>&1; finish';
  expect(shell().run(code).split("\n")).toContain("key=value");
});

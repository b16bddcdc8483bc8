// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are bash
import { expect, it } from "vitest";
import { link } from "./link";
import { usesOfSource } from "./uses";

const linkText = (text, given = []) => link({ entries: ["step"], scripts: [usesOfSource(text)], given });

it.each([
  ["as a command", "step() { drian; }", "drian"],
  ["in a function that is called", "step() { first; }; first() { echo $(drian); }", "drian"],
  ["behind a wait", 'step() { within 5 drian; }; within() { "${@:2}"; }', "drian"],
  ["as a value", "step() { UNDO=undo_jion; }", "undo_jion"],
])("finds an unknown function %s", (_, text, name) => {
  expect(linkText(text).unknownFunctions).toEqual([name]);
});

it.each([
  'echo "$LOST"',
  'echo "${LOST[@]}"',
  "((LOST > 1))",
  'echo "${GIVEN[$LOST]}"',
  'LOST[a]=1; echo "${LOST[a]}"',
])("finds the variable that is not given in %s", (line) => {
  expect(linkText(`step() { ${line}; }`, ["GIVEN"]).readAndNotGiven).toEqual(["LOST"]);
});

it("passes over a function that the entry does not reach", () => {
  const found = linkText('step() { :; }; other() { drian "$LOST"; }');
  expect(found).toMatchObject({ unknownFunctions: [], readAndNotGiven: [], read: [], functions: ["step"] });
});

it("finds a function that is defined twice", () => {
  expect(linkText("step() { :; }; step() { true; }").definedTwice).toEqual(["step"]);
});

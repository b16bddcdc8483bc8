import { expect, it } from "vitest";
import { unreadableConditions } from "./conditions";
import { SCRIPT_NAMES, sourceOf } from "./syntax";

it.each([
  ["if a && b && c; then d; fi", "more than two terms"],
  ["[[ -f a && -f b && -f c ]] || die no", "more than two terms"],
  ["! a || b", "a negated chain"],
  ["[[ -n $a$b ]]", "a concatenation"],
])("finds that `%s` does not read as a sentence", (source, fault) => {
  expect(unreadableConditions(source)).toEqual([{ line: 1, fault }]);
});

it("accepts a long condition that is all of a function, and so has a name", () => {
  expect(unreadableConditions("is_fit() { a && b && c; }")).toEqual([]);
});

it.each(SCRIPT_NAMES)("%s has only conditions that read as sentences", (name) => {
  expect(unreadableConditions(sourceOf(name))).toEqual([]);
});

import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readAnswer, requiredText, rowsOf, textList } from "../../../lib/cluster/shell/answer";
import { packedInput, programText, scriptText } from "../../../lib/cluster/shell/scripts";
import { assignments, RUN_STDIN, stepInput } from "../../../lib/cluster/shell/variables";
import { awkwardText, seeded } from "../arbitraries";
import { SCRIPT_NAMES, sourceOf } from "../linking/syntax";
import { BASH_ENVIRONMENT } from "./shell";

/** As sshd does it: the command goes to the login shell, and the step's input to its stdin. */
const run = (input, locale = "C") =>
  spawnSync("sh", ["-c", RUN_STDIN], { input, encoding: "utf8", env: { ...BASH_ENVIRONMENT, LC_ALL: locale } });

const words = ({ stdout, stderr, status }) => {
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout.split("\0").slice(0, -1);
};

describe.each(["C", "C.UTF-8"])("values on their way through bash, in the locale %s", (locale) => {
  const through = (variables, line) => words(run(stepInput(variables, line), locale));

  it("keeps any text", () => {
    const property = fc.property(awkwardText, (TEXT) => {
      expect(through({ TEXT }, `printf '%s\\0' "$TEXT"`)).toEqual([TEXT]);
    });
    fc.assert(property, seeded(60));
  });

  it("keeps any list", () => {
    const property = fc.property(fc.array(awkwardText), (LIST) => {
      expect(through({ LIST }, `for item in "\${LIST[@]}"; do printf '%s\\0' "$item"; done`)).toEqual(LIST);
    });
    fc.assert(property, seeded(60));
  });

  it("keeps any map whose keys are not empty", () => {
    const entry = fc.tuple(awkwardText.filter(Boolean), awkwardText);
    const property = fc.property(fc.uniqueArray(entry, { selector: ([key]) => key }), (entries) => {
      const print = `for key in "\${!MAP[@]}"; do printf '%s\\0' "$key" "\${MAP[$key]}"; done`;
      const flat = through({ MAP: Object.fromEntries(entries) }, print);
      expect(new Map(flat.flatMap((key, at) => (at % 2 ? [] : [[key, flat[at + 1]]])))).toEqual(new Map(entries));
    });
    fc.assert(property, seeded(60));
  });
});

it("spells booleans as yes and no, and what is absent as nothing", () => {
  const input = stepInput({ A: true, B: false, C: undefined, D: 0 }, `set -u; printf '%s\\0' "$A" "$B" "$C" "$D"`);
  expect(words(run(input))).toEqual(["yes", "no", "", "0"]);
});

it("writes a map the same in any order", () => {
  expect(assignments({ MAP: { a: 1, b: 2 } })).toBe(assignments({ MAP: { b: 2, a: 1 } }));
});

it("refuses a NUL, which bash would drop", () => {
  expect(() => assignments({ TEXT: "a\0b" })).toThrow("NUL");
});

it("runs nothing of an input that was cut short, wherever the cut is", () => {
  const input = stepInput({ TEXT: "'\n}\necho value", MAP: { a: "}" } }, "echo first", "f() { echo last; }", "f");
  expect(run(input).stdout).toBe("first\nlast\n");
  for (let length = 1; length < input.trimEnd().length; length++) {
    const { stdout, status } = run(input.slice(0, length));
    expect({ length, stdout, failed: status !== 0 }).toEqual({ length, stdout: "", failed: true });
  }
});

describe("scripts on their way to a machine", () => {
  // Bash prints a function from what it has parsed, so two texts that print alike mean the same.
  const parsed = (text) => words(run(`whole() {\n${text}\n}\ndeclare -f whole; printf '\\0'`));

  it.each(SCRIPT_NAMES)("%s means the same without its comments and indentation", (name) => {
    expect(parsed(scriptText(name))).toEqual(parsed(sourceOf(name)));
  });

  it("loads them as they are from a packed input", () => {
    const program = { entry: "true", scripts: ["cluster/node/file-groups"], variables: { A: (text) => text } };
    // Loading them would call sudo, so this `eval` prints them instead.
    const loaded = words(run(`eval() { printf '%s\\0' "$1"; }\n${packedInput(program, "w1", "it's")}`));
    expect(loaded).toEqual([
      `${assignments({ NODE_NAME: "w1", A: "it's" })}\n${programText(program.scripts).trimEnd()}`,
    ]);
  });
});

describe("a step's report", () => {
  it("is found among a login's own chatter, with either line ending", () => {
    const stdout = "Welcome!\r\nkeep=a\r\nkeeper=b\nkeep=c=d\n";
    expect(readAnswer({ keep: textList }, stdout)).toEqual({ keep: ["a", "c=d"] });
    expect(readAnswer({ keep: requiredText }, stdout)).toEqual({ keep: "c=d" });
  });

  it("gives the parts of a row their names, and the last part the rest of its line", () => {
    const script = `source lib/cluster/shell/base.sh; report_row node name=w1 uid= "id=a b=c" 4>&1`;
    const { node } = readAnswer({ node: rowsOf("name", "uid", "id") }, run(script).stdout);
    expect(node).toEqual([{ name: "w1", uid: "", id: "a b=c" }]);
  });

  it("names the key that is missing, and nothing that was printed", () => {
    const read = () => readAnswer({ nonce: requiredText }, "token=abcdef.0123456789abcdef");
    expect(read).toThrow("without reporting its nonce");
    expect(read).not.toThrow("abcdef");
  });
});

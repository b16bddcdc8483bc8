import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assignments, Report, stepInput } from "../../../lib/cluster/shell/variables";
import { loadScripts, packedInput, RUN_STDIN, script, scripts } from "../../../lib/cluster/shell/program";
import { awkwardText, seeded } from "../arbitraries";
import { BASH_ENVIRONMENT } from "../scripts/shell";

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
  const names = readdirSync("lib/scripts", { recursive: true })
    .filter((path) => path.endsWith(".sh"))
    .map((path) => path.slice(0, -".sh".length));
  // Bash prints a function from what it has parsed, so two texts that print alike mean the same.
  const parsed = (text) => words(run(`whole() {\n${text}\n}\ndeclare -f whole; printf '\\0'`));

  it.each(names)("%s means the same without its comments and indentation", (name) => {
    const source = readFileSync(`lib/scripts/${name}.sh`, "utf8");
    expect(parsed(script(name))).toEqual(parsed(source));
  });

  it("loads them as they are, packed or not", () => {
    // Loading them would call sudo, so this `eval` prints them instead.
    const loaded = (input) => words(run(`eval() { printf '%s\\0' "$1"; }\n${input}`));
    expect(loaded(stepInput({}, loadScripts("groups")))).toEqual([scripts("groups")]);
    expect(loaded(packedInput({ A: "it's" }, ["groups"], "true"))).toEqual([
      `${assignments({ A: "it's" })}\n${scripts("groups").trimEnd()}`,
    ]);
  });
});

describe("a step's report", () => {
  it("is found among a login's own chatter, with either line ending", () => {
    const report = new Report("Welcome!\r\nkeep=a\r\nkeeper=b\nkeep=c=d\n");
    expect(report.all("keep")).toEqual(["a", "c=d"]);
    expect(report.one("keep")).toBe("c=d");
  });

  it("names the key that is missing, and nothing that was printed", () => {
    const read = () => new Report("token=abcdef.0123456789abcdef").one("nonce");
    expect(read).toThrow("without reporting its nonce");
    expect(read).not.toThrow("abcdef");
  });
});

import fc from "fast-check";

/** What means something to bash, YAML, TOML or systemd. */
const SYNTAX = [
  ..."'\"`\\$%#!&|;:,=*?~@-<>()[]{} \t\n\r\x01\x7f",
  ...["$(echo ran)", "`echo ran`", "$HOME", "%n", "\n}\n", "\n---\n", "\n[Service]\n", ": ", "<<", "\\n", "é", "🙂"],
  ...["on", "no", "null", "true", "010", "1e3", "1:30", "2026-01-01"],
];

/** Any text without a NUL, mostly of pieces that are syntax somewhere. */
export const awkwardText = fc.oneof(
  { weight: 2, arbitrary: fc.constantFrom(...SYNTAX) },
  { weight: 6, arbitrary: fc.string({ unit: fc.constantFrom(...SYNTAX, "a") }) },
  { weight: 2, arbitrary: fc.string({ unit: "binary" }).filter((text) => !text.includes("\0")) },
);

export const seeded = (numRuns = 200) => ({ seed: 1, numRuns });

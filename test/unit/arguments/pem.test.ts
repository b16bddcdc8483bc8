import fc from "fast-check";
import { expect, it } from "vitest";
import { cleanKey, whyNotCertificates, whyNotHostKey, whyNotPrivateKey } from "../../../lib/validation/pem";
import { certificate, hostKey, privateKey } from "./arguments";

it.each([
  ["private key", privateKey, whyNotPrivateKey],
  ["bundle", `# First\n${certificate}\n# Second\n${certificate}`, whyNotCertificates],
  ["host key", `${hostKey} root@a\n`, whyNotHostKey],
])("reads a %s the same however it was saved", (_, clean, whyNot) => {
  const blanks = fc.constantFrom("", "  ", "\t");
  fc.assert(
    fc.property(
      fc.constantFrom("", "\ufeff", "\n"),
      blanks,
      blanks,
      fc.constantFrom("\n", "\r\n"),
      fc.nat(2),
      (start, indent, trail, eol, ends) => {
        const saved =
          start +
          clean
            .trimEnd()
            .split("\n")
            .map((line) => indent + line + trail)
            .join(eol) +
          eol.repeat(ends);
        expect(cleanKey(saved)).toBe(clean);
        expect(whyNot(saved)).toBeUndefined();
      },
    ),
    { seed: 3 },
  );
});

it("keeps the blank line after the headers of an encrypted key", () => {
  expect(cleanKey("Proc-Type: 4,ENCRYPTED\r\n\r\nAAAA")).toBe("Proc-Type: 4,ENCRYPTED\n\nAAAA\n");
});

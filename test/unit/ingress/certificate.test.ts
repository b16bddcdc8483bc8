import { execFileSync } from "node:child_process";
import { createPrivateKey, X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { KEYS_PROGRAM, webhookCertificate } from "../../../lib/ingress/objects/certificate";

const YEAR = 365 * 86_400_000;
const HOST = `ingress-nginx-controller-admission.${"n".repeat(63)}.svc`;
const makeKeys = () => JSON.parse(execFileSync(process.execPath, ["-e", KEYS_PROGRAM], { encoding: "utf8" }));
const keys = makeKeys();
const after = (years) => webhookCertificate(keys, HOST, keys.madeAt + years * YEAR);

function trusts(ca, certificate) {
  const [issuer, leaf] = [new X509Certificate(ca), new X509Certificate(certificate)];
  return issuer.ca && leaf.checkIssued(issuer) && leaf.verify(issuer.publicKey);
}

test("the certificate is the Service's, fits its key and is trusted by its own CA alone", () => {
  const { ca, certificate, key } = after(0);
  expect(new X509Certificate(certificate).checkHost(HOST)).toBe(HOST);
  expect(new X509Certificate(certificate).checkPrivateKey(createPrivateKey(key))).toBe(true);
  expect(trusts(ca, certificate)).toBe(true);
  expect(trusts(webhookCertificate(makeKeys(), HOST, Date.now()).ca, certificate)).toBe(false);
});

test("every run gets the same certificates for five years, also with a clock that is behind", () => {
  expect(after(4.99)).toEqual(after(0));
  expect(after(-1)).toEqual(after(0));
});

test.each([0, 4.99, 5, 12, 40])("a run after %d years leaves five more", (years) => {
  const { ca, certificate } = after(years);
  for (const pem of [ca, certificate]) {
    const { validFrom, validTo } = new X509Certificate(pem);
    expect(Date.parse(validFrom)).toBeLessThan(keys.madeAt);
    expect(Date.parse(validTo)).toBeGreaterThan(keys.madeAt + (years + 5) * YEAR);
  }
});

test("during a renewal, old and new certificates are trusted under either CA", () => {
  const [old, renewed] = [after(0), after(5)];
  expect(renewed.certificate).not.toBe(old.certificate);
  expect([trusts(old.ca, renewed.certificate), trusts(renewed.ca, old.certificate)]).toEqual([true, true]);
});

// The scripts that make CAs, with the real OpenSSL as the client that judges them.
import { expect, it } from "vitest";
import { shell } from "../scripts/shell";
import { companyCa } from "./company-ca";

const GIVEN = `LOG=/dev/null PKI=$PWD/pki OWN_CA_CERTIFICATE=$1 OWN_CA_KEY=$2; kubeadm_aside() { :; }
  leaf() { openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout /dev/null -subj /CN=api -CA $1/ca.crt -CAkey $1/ca.key -out leaf.crt; }
  trusts() { if openssl verify -no-CApath -no-CAstore -CAfile "$@" leaf.crt >&2; then echo yes; else echo no; fi; }`;

it("gives an intermediate a twin that needs no root, and keeps the way to that root", () => {
  const { folder, run } = shell("keys/authority", "keys/bundles");
  const company = companyCa(folder);
  const { certificate, privateKey } = company.intermediate("first");
  const code = `${GIVEN}; place_own_ca pki >&2; leaf pki; trusts pki/ca.crt; trusts "$3" -untrusted pki/ca-bridge.pem; trusts "$3"`;
  expect(run(code, certificate, privateKey, company.rootFile)).toBe("yes\nyes\nno");
});

it.each([
  ["intermediates", (company) => company.intermediate("kubernetes")],
  ["roots, as kubeadm makes them", (company) => company.separateRoot("kubernetes")],
])("lets a client that knows only the old CA trust the new one, where both are %s of one name", (_, make) => {
  const { folder, run } = shell("keys/authority", "keys/bundles");
  const company = companyCa(folder);
  const [old, fresh] = [make(company), make(company)];
  run(`${GIVEN}; place_own_ca pki`, old.certificate, old.privateKey);
  const asked = [
    "pki/ca.crt -untrusted new/ca-bridge.pem",
    "pki/ca.crt",
    "new/ca.crt -untrusted new/ca-bridge.pem",
    "both.crt",
  ];
  const code = `${GIVEN}; make_authorities new >&2; leaf new; cat {pki,new}/ca.crt >both.crt; ${asked.map((one) => `trusts ${one}`).join("; ")}`;
  expect(run(code, fresh.certificate, fresh.privateKey)).toBe("yes\nno\nyes\nyes");
});

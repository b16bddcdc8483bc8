// The webhook's certificate. Only two keys and their date are stored: RSA signatures hold nothing random, so every run
// arrives at the same certificates until they are due. A renewed CA has the key and the name of the last, so that old
// pods and new are both trusted while the controller rolls.
import type { pki } from "node-forge";

const DAY = 86_400_000;
const RENEW_AFTER = 5 * 365 * DAY;
const VALID_FOR = 2 * RENEW_AFTER;

/** For `node -e`. Prints a StoredKeys. */
export const KEYS_PROGRAM = [
  'const key=()=>require("crypto").generateKeyPairSync("rsa",{modulusLength:2048})',
  '.privateKey.export({type:"pkcs1",format:"pem"});',
  "console.log(JSON.stringify({version:1,madeAt:Date.now(),caKey:key(),serverKey:key()}))",
].join("");

export interface StoredKeys {
  version: 1;
  /** Milliseconds since 1970. */
  madeAt: number;
  caKey: string;
  serverKey: string;
}

/** Each in PEM. */
export interface WebhookCertificate {
  ca: string;
  certificate: string;
  key: string;
}

export function webhookCertificate(keys: StoredKeys, host: string, now: number): WebhookCertificate {
  // Slow to load, and a program without a webhook never needs it.
  const forge: typeof import("node-forge") = require("node-forge");
  const renewals = Math.max(0, Math.floor((now - keys.madeAt) / RENEW_AFTER));
  const caKey = forge.pki.privateKeyFromPem(keys.caKey);
  const issuer = [{ name: "commonName", value: "ingress webhook CA" }];

  const issue = (kind: number, subject: typeof issuer, key: pki.rsa.PrivateKey, extensions: object[]): string => {
    const certificate = forge.pki.createCertificate();
    certificate.serialNumber = `0${kind}${renewals.toString(16).padStart(4, "0")}`;
    certificate.publicKey = forge.pki.setRsaPublicKey(key.n, key.e);
    // The cluster's clock may be behind this machine's.
    certificate.validity.notBefore = new Date(keys.madeAt - DAY);
    certificate.validity.notAfter = new Date(keys.madeAt + renewals * RENEW_AFTER + VALID_FOR);
    certificate.setSubject(subject);
    certificate.setIssuer(issuer);
    certificate.setExtensions(extensions);
    certificate.sign(caKey, forge.md.sha256.create());
    return forge.pki.certificateToPem(certificate);
  };

  const ca = issue(1, issuer, caKey, [
    { name: "basicConstraints", critical: true, cA: true },
    { name: "keyUsage", critical: true, keyCertSign: true },
  ]);
  const subject = [{ name: "commonName", value: "ingress webhook" }];
  const certificate = issue(2, subject, forge.pki.privateKeyFromPem(keys.serverKey), [
    { name: "keyUsage", critical: true, digitalSignature: true, keyEncipherment: true },
    { name: "extKeyUsage", serverAuth: true },
    { name: "subjectAltName", altNames: [{ type: 2, value: host }] },
  ]);
  return { ca, certificate, key: keys.serverKey };
}

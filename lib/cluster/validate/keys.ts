// The ControlPlane's `rotate` and `certificateAuthority`.

import { createPrivateKey, X509Certificate } from "node:crypto";
import * as z from "zod";
import { line, secretFormat } from "../../validation/formats";
import { cleanKey, whyNotCertificates } from "../../validation/pem";
import type { Problem } from "../../validation/problems";
import { valueAt } from "../../validation/values";
import type { Kind } from "../keys/keyring";
import { KINDS, pemBlocks } from "../keys/keyring";
import { flagsIn } from "./owned/rules";

const MAX_CHAIN = 8;

function whyNotAuthority(text: string): string | undefined {
  const malformed = whyNotCertificates(text);
  if (malformed) return malformed;
  const blocks = pemBlocks(cleanKey(text));
  if (blocks.length > MAX_CHAIN)
    return `has ${blocks.length} certificates: give the CA's own, and only its issuers after it`;
  if (new X509Certificate(blocks[0] ?? "").ca) return undefined;
  return "does not begin with the certificate of a CA: that one needs CA:TRUE and the key usage keyCertSign";
}

function whyNotSigningKey(text: string): string | undefined {
  if (text.includes("ENCRYPTED")) return "has a passphrase: remove it from a copy with openssl pkey";
  try {
    const { asymmetricKeyType: type, asymmetricKeyDetails: details } = createPrivateKey(cleanKey(text));
    if (type === "rsa" && (details?.modulusLength ?? 0) >= 2048) return undefined;
    if (["prime256v1", "secp384r1", "secp521r1"].includes(details?.namedCurve ?? "")) return undefined;
    return "is not a key that kubeadm signs with: use RSA of 2048 bits or more, or ECDSA on P-256, P-384 or P-521";
  } catch {
    return "is not a PEM private key: give the whole text of the file, with its line breaks, and not a path";
  }
}

export const keyFields = {
  rotate: z.strictObject({ ...Object.fromEntries(KINDS.map((kind) => [kind, line])), distrustOld: line }).partial(),
  certificateAuthority: z.strictObject({
    certificate: secretFormat(whyNotAuthority),
    privateKey: secretFormat(whyNotSigningKey),
  }),
};

function pairProblems(args: unknown): Problem[] {
  const [certificate, key] = ["certificate", "privateKey"].map((name) => valueAt(args, ["certificateAuthority", name]));
  if (typeof certificate !== "string" || typeof key !== "string") return [];
  if (whyNotAuthority(certificate) || whyNotSigningKey(key)) return [];
  if (new X509Certificate(cleanKey(certificate)).checkPrivateKey(createPrivateKey(cleanKey(key)))) return [];
  const message = "is not the key of the first certificate in certificateAuthority.certificate";
  return [{ path: ["certificateAuthority", "privateKey"], message }];
}

/** With one of these flags, a pod uses other files than those that a rotation replaces. */
const FLAGS_FOR_OWN_FILES: Record<Kind, RegExp> = {
  encryptionKey: /^encryption-provider-config$/,
  serviceAccountKey: /^service-account-(key-file|private-key-file|signing-key-file|signing-endpoint)$/,
  certificateAuthority:
    /^((requestheader-)?client-ca-file|root-ca-file|tls-cert-file|cluster-signing-.*-file|kubelet-client-certificate|proxy-client-cert-file|etcd-(ca|cert)file|(peer-)?(trusted-ca|cert)-file)$/,
};

function rotationProblems(args: unknown, kind: Kind): Problem[] {
  const path = ["rotate", kind];
  if (typeof valueAt(args, path) !== "string") return [];
  if (kind === "encryptionKey" && valueAt(args, ["encryptSecrets"]) === false) {
    return [{ path, message: "is given, and encryptSecrets is false: turn that on, which makes a new key" }];
  }
  return ["apiServer", "controllerManager", "etcd"].flatMap((pod) =>
    flagsIn(valueAt(args, [pod, "extraArgs"]))
      .filter(({ name }) => FLAGS_FOR_OWN_FILES[kind].test(name))
      .map(({ name }) => ({
        path,
        message: `is given, and ${pod}.extraArgs has ${name}, whose file it would not replace: leave one of them out`,
      })),
  );
}

export function keyProblems(args: unknown): Problem[] {
  return [...pairProblems(args), ...KINDS.flatMap((kind) => rotationProblems(args, kind))];
}

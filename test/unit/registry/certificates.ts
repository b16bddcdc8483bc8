import { execFileSync } from "node:child_process";

/** A fresh self-signed certificate and its key, as PEM. */
export function selfSigned(name: string) {
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "-"];
  const pem = execFileSync("openssl", ["req", "-x509", ...key, "-subj", `/CN=${name}`], { stdio: "pipe" }).toString();
  const split = pem.indexOf("-----BEGIN CERTIFICATE");
  return { key: pem.slice(0, split), certificate: pem.slice(split) };
}

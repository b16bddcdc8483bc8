// A company's root, and CAs that it has signed for one cluster.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";

export function companyCa(parent) {
  const cwd = mkdtempSync(join(parent, "company-"));
  const make = (name, subject, ...more) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", `${name}.key`];
    const request = ["req", "-x509", ...key, "-days", "900", "-subj", subject, "-out", `${name}.crt`];
    execFileSync("openssl", [...request, ...more], { cwd, stdio: "pipe" });
    const [certificate, privateKey] = ["crt", "key"].map((kind) => readFileSync(join(cwd, `${name}.${kind}`), "utf8"));
    return { certificate, privateKey };
  };
  const signed = (constraints) => [
    "-CA",
    "root.crt",
    "-CAkey",
    "root.key",
    "-addext",
    `basicConstraints=critical,${constraints}`,
  ];
  make("root", "/CN=root");
  return {
    rootFile: join(cwd, "root.crt"),
    separateRoot: (name) => make(name, `/CN=${name}`),
    /** It may sign no further CA, as is usual. */
    intermediate: (name) => make(name, `/CN=${name}`, ...signed("CA:TRUE,pathlen:0")),
    /** curl's arguments for a certificate that the root has signed, and that claims to be an administrator's. */
    employeeLogin() {
      make("employee", "/O=system:masters/CN=employee", ...signed("CA:FALSE"));
      return ["--cert", join(cwd, "employee.crt"), "--key", join(cwd, "employee.key")];
    },
  };
}

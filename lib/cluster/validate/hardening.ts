// What does not go with the ControlPlane's `hardening`.

import type { Problem } from "../../validation/problems";
import { quoted } from "../../validation/problems";
import { valueAt } from "../../validation/values";
import { flagsIn } from "./owned/rules";

export function hardeningProblems(args: unknown): Problem[] {
  if (valueAt(args, ["hardening"]) !== "cis") return [];
  const path = ["apiServer", "extraArgs"];
  const flags = flagsIn(valueAt(args, path));
  const has = (wanted: string): boolean => flags.some(({ name }) => name === wanted);
  const clashing = has("authentication-config")
    ? []
    : flags.filter(({ name }) => /^(oidc-|anonymous-auth$)/.test(name));
  const problems = clashing.map(({ index, name }): Problem => {
    const message = `is ${quoted(name)}, which the API server refuses beside the authentication-config of hardening: give an authentication-config of your own`;
    return { path: [...path, index, "name"], message };
  });
  const isUnsigned =
    valueAt(args, ["signKubeletCertificates"]) === false || valueAt(args, ["externalCloudProvider"]) === true;
  if (isUnsigned) {
    const message = "needs signKubeletCertificates, since the API server then verifies the kubelets";
    problems.push({ path: ["hardening"], message });
  }
  return problems;
}

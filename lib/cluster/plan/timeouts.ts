// What `timeoutFactor` does outside the scripts. ../shell/waits.sh has the rest.

import type { SshSpec } from "../../ssh/login";
import { DIAL_ERROR_LIMIT, PER_DIAL_TIMEOUT_SECONDS } from "../../ssh/login";

export const MAX_TIMEOUT_FACTOR = 20;

/** kubeadm's own defaults. */
const KUBEADM_MINUTES = {
  controlPlaneComponentHealthCheck: 4,
  kubeletHealthCheck: 4,
  kubernetesAPICall: 1,
  etcdAPICall: 2,
  tlsBootstrap: 5,
  discovery: 5,
  upgradeManifests: 5,
};

/** The `timeouts` of kubeadm's configuration, or nothing where its defaults apply. */
export function kubeadmTimeouts(factor = 1): Record<string, string> | undefined {
  if (factor === 1) return undefined;
  return Object.fromEntries(Object.entries(KUBEADM_MINUTES).map(([name, minutes]) => [name, `${minutes * factor}m`]));
}

/** A login whose default limits are multiplied. Those that the user gave stay. */
export function patientLogin(ssh: SshSpec | undefined, factor = 1): SshSpec | undefined {
  if (factor === 1) return ssh;
  return {
    ...ssh,
    dialErrorLimit: ssh?.dialErrorLimit ?? DIAL_ERROR_LIMIT * factor,
    perDialTimeout: ssh?.perDialTimeout ?? PER_DIAL_TIMEOUT_SECONDS * factor,
  };
}

/** What applies where an argument is absent. Running clusters rely on these values, so they never change. */
export const DEFAULTS = {
  podSubnet: "10.244.0.0/16",
  serviceSubnet: "10.96.0.0/12",
  dnsDomain: "cluster.local",
  podNetwork: "flannel",
  kubeProxyMode: "iptables",
  drainTimeoutSeconds: 600,
  maxUnavailable: 1,
  backupSchedule: "daily",
  keptBackups: 7,
} as const;

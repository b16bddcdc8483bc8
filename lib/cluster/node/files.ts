// Places on a machine. scripts/base.sh has the same.
export const STATE = "/var/lib/pulumi-kubeadm";
export const CONFIG = "/etc/pulumi-kubeadm";
export const PROGRAMS = "/opt/pulumi-kubeadm";
export const UNITS = "/etc/systemd/system";
export const CRI_SOCKET = "unix:///run/containerd/containerd.sock";

/** The scripts and settings that `prepare` leaves for the later steps and the timers. */
export function nodeScript(nodeName: string): string {
  return `${STATE}/staged/${nodeName}/node.sh`;
}

/** Files that take effect together. scripts/node/converge.sh says what a change to each group costs. */
export type Group =
  "tools" | "registry" | "containerd" | "kubelet" | "proxy" | "kubeadm" | "files" | "commands" | "maintenance";

export interface ManagedFile {
  group: Group;
  path: string;
  mode: string;
  text: string;
}

export function file(group: Group, path: string, text: string, mode = "644"): ManagedFile {
  return { group, path, mode, text };
}

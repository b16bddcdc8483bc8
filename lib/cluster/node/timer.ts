export interface Timer {
  /** Its units are called pulumi-kubeadm-NAME. */
  name: string;
  description: string;
  /** The function in the node's scripts. Units on running nodes name it, so it is never renamed. */
  entry: string;
  schedule: Record<string, string>;
}

export function everySeconds(seconds: number): Record<string, string> {
  return { OnActiveSec: `${seconds}`, OnUnitInactiveSec: `${seconds}`, AccuracySec: "5" };
}

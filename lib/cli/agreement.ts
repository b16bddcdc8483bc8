// What the nodes of one cluster must agree on: the time, and with flannel the MTU.
import type { Reply } from "./on-machine";
import type { StatusReport } from "./programs";

export interface Answered {
  name: string;
  isControlPlane: boolean;
  answer: Extract<Reply<StatusReport>, { kind: "done" }>;
}

/** As in cluster/steps/prepare/site-checks.sh. */
export const CLOCK_TOLERANCE_SECONDS = 60;

/** Each node that has a value, with the middle one of the control plane's, or of all where the stack has only pools. */
function compared(nodes: Answered[], read: (answer: Answered["answer"]) => number): [string, number, number][] {
  const known = nodes
    .map((node) => ({ ...node, value: read(node.answer) }))
    .filter(({ value }) => !Number.isNaN(value));
  const plane = known.filter(({ isControlPlane }) => isControlPlane);
  const values = (plane.length > 0 ? plane : known).map(({ value }) => value).sort((a, b) => a - b);
  return known.map(({ name, value }) => [name, value, values[Math.floor(values.length / 2)] as number]);
}

function clockProblems(nodes: Answered[]): string[] {
  const offsets = compared(nodes, ({ report, receivedAt }) => (report.clock ?? Number.NaN) - receivedAt);
  return offsets.flatMap(([name, own, usual]) => {
    const seconds = Math.round(Math.abs(own - usual));
    if (seconds <= CLOCK_TOLERANCE_SECONDS) return [];
    return `${name}: Its clock is ${seconds} s ${own > usual ? "ahead of" : "behind"} the cluster's. See timedatectl there.`;
  });
}

function mtuProblems(nodes: Answered[]): string[] {
  return compared(nodes, ({ report }) => report.mtu ?? Number.NaN)
    .filter(([, own, usual]) => own !== usual)
    .map(
      ([name, own, usual]) =>
        `${name}: Its MTU is ${own} and the cluster's ${usual}, so large packets between pods can be lost. Give all nodes the same, and reboot those that change.`,
    );
}

export function agreementProblems(nodes: Answered[]): string[] {
  const clusterOf = ({ answer }: Answered): string | undefined => answer.report.cluster;
  return [...new Set(nodes.map(clusterOf))].flatMap((cluster) => {
    const members = nodes.filter((node) => clusterOf(node) === cluster);
    return [...clockProblems(members), ...mtuProblems(members)];
  });
}

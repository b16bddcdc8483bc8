// Turns what a machine reports into its row of `status`, and says what to do about each problem.
import type { Role } from "../cluster/plan/plan";
import type { Report } from "../cluster/shell/variables";
import type { Answer } from "./on-machine";
import type { Component, StackMachine } from "./stack";

/** One machine in the output of --json. A field is absent where it is unknown or does not apply. */
export interface Health {
  component: string;
  name: string;
  role: Role;
  host: string;
  /** Absent for an offline machine, which is not dialled. */
  reachable?: boolean;
  ready?: boolean;
  kubeletVersion?: string;
  etcd?: string;
  /** `quotaBytes` is absent where etcd has none. */
  etcdSize?: { bytes: number; bytesInUse: number; quotaBytes?: number };
  certificateDays?: number;
  backupAgeSeconds?: number;
  /** A run has staged settings here, and has not applied them. */
  unfinished?: boolean;
  drift: string[];
  problems: string[];
}

const DAY = 86_400;
const RECONCILE = "give the component a new reconcile and run pulumi up";
const UNFINISHED =
  "The last run did not finish, or is still at work: its settings are not applied here. Correct the program or undo the edit, and run pulumi up.";

const MAKE_ROOM =
  "Run npx pulumi-kubeadm defragment, or raise quota-backend-bytes in etcd.extraArgs and run pulumi up.";
/** Of etcd's quota. The timer defragments from 70%, so a member that is fuller than this needs the user. */
const NEARLY_FULL = 0.85;

function etcdSizeOf(report: Report): Health["etcdSize"] {
  const [bytes, bytesInUse = 0, quota = 0] = report.all("etcdSize").flatMap((line) => line.split(" ").map(Number));
  return bytes === undefined ? undefined : { bytes, bytesInUse, quotaBytes: quota > 0 ? quota : undefined };
}

function etcdRoomProblems(size: Health["etcdSize"], alarms: string[]): string[] {
  if (alarms.length > 0) return alarms.map(alarmProblem);
  if (!size?.quotaBytes || size.bytes < size.quotaBytes * NEARLY_FULL) return [];
  return [`etcd has filled ${Math.floor((100 * size.bytes) / size.quotaBytes)}% of its quota. ${MAKE_ROOM}`];
}

function readinessProblems(ready: string | undefined): string[] {
  if (ready === "True") return [];
  if (ready === "absent") return [`The cluster has no Node for it. To join it again, ${RECONCILE}.`];
  if (ready) return ["It is not Ready. See journalctl -u kubelet there."];
  return [
    "It gets no answer from the API. If most control-plane machines are lost for good, see: pulumi-kubeadm restore --help",
  ];
}

function alarmProblem(alarm: string): string {
  return alarm === "NOSPACE"
    ? `etcd has the alarm NOSPACE: it is full, and takes no writes. ${MAKE_ROOM}`
    : `etcd has the alarm ${alarm}. See etcdctl alarm list and etcd's log there.`;
}

/** Renewal is due when a third is left, and the kubelet's at the latest when a tenth is. */
function certificateProblems(certificates: { left: number; life: number; file: string }[]): string[] {
  return certificates
    .filter(({ left, life }) => left < life / 12)
    .map(({ left, file }) => {
      const when = left < 0 ? "has expired" : `expires in ${Math.floor(left / DAY)} days`;
      const advice = /ca\.crt$/.test(file) ? "A CA has to be rotated by hand" : `To renew it, ${RECONCILE}`;
      return `${file} ${when}. ${advice}.`;
    });
}

/** Files and timers are compared with the stage, which says nothing about them until it has been applied. */
function driftOf(report: Report, unfinished: boolean): string[] {
  const paths = unfinished ? [] : report.all("differs");
  const units = report.all("stopped").filter((unit) => !(unfinished && unit.endsWith(".timer")));
  return [...paths.map((path) => `${path} differs`), ...units.map((unit) => `${unit} is stopped`)];
}

function memberHealth(report: Report, role: Role): Omit<Health, "component" | "name" | "role" | "host"> {
  const [ready] = report.all("ready");
  const certificates = report.all("certificate").map((line) => {
    const [left, life, file = ""] = line.split(" ");
    return { left: Number(left), life: Number(life), file };
  });
  const least = (values: number[]): number | undefined => (values.length > 0 ? Math.min(...values) : undefined);
  const unfinished = report.all("unapplied").length > 0;
  const drift = driftOf(report, unfinished);
  const etcdSize = etcdSizeOf(report);
  const unhealthy = report.all("unhealthy");
  return {
    ready: ready === undefined ? undefined : ready === "True",
    kubeletVersion: report.one("kubelet") || undefined,
    etcd: role === "worker" ? undefined : unhealthy.includes("etcd") ? "down" : report.all("etcd")[0],
    etcdSize,
    certificateDays: least(certificates.map(({ left }) => Math.floor(left / DAY))),
    backupAgeSeconds: least(report.all("backupAge").map(Number)),
    unfinished,
    drift,
    problems: [
      ...(unfinished ? [UNFINISHED] : []),
      ...readinessProblems(ready),
      ...unhealthy.map((pod) => `${pod} is not healthy. See crictl ps -a and crictl logs there.`),
      ...etcdRoomProblems(etcdSize, report.all("alarm")),
      ...report.all("resolver"),
      ...report
        .all("staleRange")
        .map(
          (range) => `Its pods are not in the Node's range ${range}, and reach nothing. To mend that, ${RECONCILE}.`,
        ),
      ...report
        .all("cordoned")
        .map(() => "A run cordoned it and did not finish. Correct or undo the edit, and run pulumi up."),
      ...drift.map((what) => `${what}. To put it back, ${RECONCILE}.`),
      ...report.all("failed").map((unit) => `${unit} failed when it last ran. See journalctl -u ${unit} there.`),
      ...certificateProblems(certificates),
    ],
  };
}

/** `answer` is absent for an offline machine. */
export function healthOf(component: Component, { name, host }: StackMachine, answer: Answer | undefined): Health {
  const row = { component: component.name, name, role: component.role, host, drift: [] };
  if (!answer) return { ...row, problems: [] };
  if (answer.kind !== "done") {
    const problem = `It cannot be looked at: ${answer.reason}. Bring it back, mark it offline or unlist it.`;
    return { ...row, reachable: answer.kind === "failed", problems: [problem] };
  }
  const [cluster] = answer.report.all("cluster");
  if (cluster === undefined)
    return { ...row, reachable: true, problems: [`It is not a member. To join it, ${RECONCILE}.`] };
  if (cluster !== (component.clusterId ?? cluster)) {
    return {
      ...row,
      reachable: true,
      problems: ["It is a member of another cluster. Correct its host, or unlist it."],
    };
  }
  return { ...row, reachable: true, ...memberHealth(answer.report, component.role) };
}

/** What no single machine shows: etcd has more members than the program lists. */
export function etcdProblems({ name, machines }: Component, answers: (Answer | undefined)[]): string[] {
  const reports = answers.flatMap((answer) => (answer?.kind === "done" ? [answer.report] : []));
  const members = new Set(reports.flatMap((report) => report.all("member")));
  if (members.size <= machines.length) return [];
  return [
    `${name}: etcd has members at ${[...members].sort().join(", ")}, and only ${machines.length} machines are listed. Run pulumi up to finish a removal, or adopt the others.`,
  ];
}

/** Every control-plane member reports the same nodes. */
export function removalProblems(answers: (Answer | undefined)[]): string[] {
  const names = answers.flatMap((answer) => (answer?.kind === "done" ? answer.report.all("leaving") : []));
  return [...new Set(names)].map(
    (name) => `${name}: A run cordoned it for its removal and did not finish. Run pulumi up, with it listed or not.`,
  );
}

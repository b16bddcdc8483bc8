// Turns what a machine reports into its row of `status`, and says what to do about each problem.

import { STILL_TRUSTED } from "../cluster/keys/dependents";
import { readKeyRecord } from "../cluster/keys/keyring";
import type { Role } from "../cluster/plan/plan";
import type { Reply } from "./on-machine";
import type { StatusReport } from "./programs";

import type { StackComponent, StackMachine } from "./stack";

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
  /** Of the newest backup that was proved, and of the newest in the bucket. */
  provedBackupAgeSeconds?: number;
  bucketBackupAgeSeconds?: number;
  /** The virtual IP that it holds. */
  virtualIP?: string;
  /** A run has staged settings here, and has not applied them. */
  unfinished?: boolean;
  drift: string[];
  problems: string[];
}

const DAY = 86_400;
const RECONCILE = "set the component's reconcile to any new text and run pulumi up";
const UNFINISHED =
  "The last run did not finish, or is still at work: its settings are not applied here. Correct the program or undo the edit, and run pulumi up.";

const MAKE_ROOM =
  "Run npx pulumi-kubeadm defragment, or raise quota-backend-bytes in etcd.extraArgs and run pulumi up.";
/** Of etcd's quota. The timer defragments from 70%, so a member that is fuller than this needs the user. */
const NEARLY_FULL = 0.85;

function etcdSizeOf({ etcdSize: [row] }: StatusReport): Health["etcdSize"] {
  if (!row) return undefined;
  const quota = Number(row.quotaBytes);
  return { bytes: Number(row.bytes), bytesInUse: Number(row.bytesInUse), quotaBytes: quota > 0 ? quota : undefined };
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
      const advice = /ca\.crt$/.test(file)
        ? "A CA is replaced with rotate.certificateAuthority, and an old one dropped with rotate.distrustOld"
        : `To renew it, ${RECONCILE}`;
      return `${file} ${when}. ${advice}.`;
    });
}

/** Files and timers are compared with the stage, which says nothing about them until it has been applied. */
function driftOf(report: StatusReport, unfinished: boolean): string[] {
  const paths = unfinished ? [] : report.differs;
  const units = report.stopped.filter((unit) => !(unfinished && unit.endsWith(".timer")));
  return [...paths.map((path) => `${path} differs`), ...units.map((unit) => `${unit} is stopped`)];
}

function memberHealth(report: StatusReport, role: Role): Omit<Health, "component" | "name" | "role" | "host"> {
  const { ready, unhealthy, unapplied: unfinished } = report;
  const certificates = report.certificate.map(({ secondsLeft, secondsOfLife, file }) => ({
    left: Number(secondsLeft),
    life: Number(secondsOfLife),
    file,
  }));
  const least = (values: number[]): number | undefined => (values.length > 0 ? Math.min(...values) : undefined);
  const drift = driftOf(report, unfinished);
  const etcdSize = etcdSizeOf(report);
  return {
    ready: ready === undefined ? undefined : ready === "True",
    kubeletVersion: report.kubelet || undefined,
    etcd: role === "worker" ? undefined : unhealthy.includes("etcd") ? "down" : report.etcd,
    etcdSize,
    certificateDays: least(certificates.map(({ left }) => Math.floor(left / DAY))),
    backupAgeSeconds: least(report.backupAge),
    provedBackupAgeSeconds: report.provedAge,
    bucketBackupAgeSeconds: report.bucketAge,
    virtualIP: report.virtualIP.find(({ held }) => held === "yes")?.address,
    unfinished,
    drift,
    problems: [
      ...(unfinished ? [UNFINISHED] : []),
      ...readinessProblems(ready),
      ...unhealthy.map((pod) => `${pod} is not healthy. See crictl ps -a and crictl logs there.`),
      ...etcdRoomProblems(etcdSize, report.alarm),
      ...report.resolver,
      ...report.staleRange.map(
        (range) => `Its pods are not in the Node's range ${range}, and reach nothing. To mend that, ${RECONCILE}.`,
      ),
      ...(report.cordoned
        ? ["A run cordoned it and did not finish. Correct or undo the edit, and run pulumi up."]
        : []),
      ...drift.map((what) => `${what}. To put it back, ${RECONCILE}.`),
      ...report.failed.map((unit) => `${unit} failed when it last ran. See journalctl -u ${unit} there.`),
      ...(report.bucketFails ? ["It cannot list its backups in the bucket. Check the store, and etcdBackup.s3."] : []),
      ...certificateProblems(certificates),
    ],
  };
}

/** `answer` is absent for an offline machine. */
export function healthOf(
  component: StackComponent,
  { name, host }: StackMachine,
  answer: Reply<StatusReport> | undefined,
): Health {
  const row = { component: component.name, name, role: component.role, host, drift: [] };
  if (!answer) return { ...row, problems: [] };
  if (answer.kind !== "done") {
    const problem = `It cannot be looked at: ${answer.reason}. Bring it back, mark it offline or take it out of nodes.`;
    return { ...row, reachable: answer.kind === "failed", problems: [problem] };
  }
  const { cluster } = answer.report;
  if (cluster === undefined)
    return { ...row, reachable: true, problems: [`It is not a member. To join it, ${RECONCILE}.`] };
  if (cluster !== (component.clusterId ?? cluster)) {
    return {
      ...row,
      reachable: true,
      problems: ["It is a member of another cluster. Correct its host, or take it out of nodes."],
    };
  }
  return { ...row, reachable: true, ...memberHealth(answer.report, component.role) };
}

/** What no single machine shows: etcd has more members than the program lists. */
export function etcdProblems(
  { name, machines }: StackComponent,
  answers: (Reply<StatusReport> | undefined)[],
): string[] {
  const reports = answers.flatMap((answer) => (answer?.kind === "done" ? [answer.report] : []));
  const members = new Set(reports.flatMap((report) => report.member));
  if (members.size <= machines.length) return [];
  return [
    `${name}: etcd has members at ${[...members].sort().join(", ")}, and only ${machines.length} machines are listed. Run pulumi up to finish a removal, or adopt the others.`,
  ];
}

/** Every control-plane member reports the same nodes. */
export function removalProblems(answers: (Reply<StatusReport> | undefined)[]): string[] {
  const names = answers.flatMap((answer) => (answer?.kind === "done" ? answer.report.leaving : []));
  return [...new Set(names)].map(
    (name) => `${name}: A run cordoned it for its removal and did not finish. Run pulumi up, with it listed or not.`,
  );
}

/** Every control-plane member reports much the same record. */
export function keyFindings(answers: (Reply<StatusReport> | undefined)[]): { problems: string[]; warnings: string[] } {
  const records = answers.flatMap((answer) =>
    answer?.kind === "done" && answer.report.keyRecord ? readKeyRecord(answer.report.keyRecord) : [],
  );
  if (records.some(({ change }) => change)) {
    return {
      problems: [
        "A change of the cluster's keys has not finished. Run pulumi up, after a restore with a new reconcile.",
      ],
      warnings: [],
    };
  }
  return { problems: [], warnings: records.some(({ trustsOld }) => trustsOld.length > 0) ? [STILL_TRUSTED] : [] };
}

/** Every control-plane member reports the same move. */
export function moveWarnings(answers: (Reply<StatusReport> | undefined)[]): string[] {
  const [move] = answers.flatMap((answer) => (answer?.kind === "done" ? answer.report.move : []));
  if (!move) return [];
  const what =
    move.kind === "ipv6"
      ? "The cluster is still gaining IPv6"
      : `The cluster's endpoint is still moving to ${move.endpoint}`;
  return [
    `${what}. Run pulumi up on the control plane's stack, and then on that of each pool. If that does not end it, give the control plane a new reconcile.`,
  ];
}

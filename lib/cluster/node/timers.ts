// The systemd timers that look after a node between runs.

import { timeoutFactorOf } from "../../ssh/target";
import { toUnit } from "../../text/serialize";
import { backupSettings } from "../backups/settings";
import { endpointKindOf } from "../endpoint/catalog";
import type { NodePlan } from "../plan/plan";
import type { ManagedFile } from "./files";
import { file, installedScript, UNITS } from "./files";
import type { Timer } from "./timer";
import { everySeconds } from "./timer";

const CONTROL_PLANE_TIMERS: Timer[] = [
  {
    name: "approve",
    description: "Approve our kubelets' serving certificates",
    entry: "approve_on_schedule",
    schedule: everySeconds(120),
  },
  {
    name: "renew",
    description: "Renew the control plane's certificates",
    entry: "renew_on_schedule",
    schedule: { ...everySeconds(1800), RandomizedDelaySec: "1800" },
  },
  {
    name: "defragment",
    description: "Defragment etcd when that is worth it",
    entry: "defragment_on_schedule",
    schedule: { ...everySeconds(3600), RandomizedDelaySec: "1800" },
  },
];

function backupTimers(plan: NodePlan): Timer[] {
  const backup = backupSettings(plan);
  if (!backup) return [];
  const at = (OnCalendar: string): Timer["schedule"] => ({ OnCalendar, Persistent: "true", AccuracySec: "5" });
  const timers = [
    { name: "backup", description: "Back etcd up", entry: "back_up_on_schedule", schedule: at(backup.schedule) },
  ];
  if (!backup.proofSchedule) return timers;
  // The members would otherwise all be at it at once.
  const schedule = { ...at(backup.proofSchedule), RandomizedDelaySec: "900" };
  return [...timers, { name: "prove", description: "Prove the newest backup", entry: "prove_on_schedule", schedule }];
}

export function timersOf(plan: NodePlan): Timer[] {
  return [
    ...endpointKindOf(plan.cluster).timers,
    ...(plan.role === "control-plane" ? CONTROL_PLANE_TIMERS : []),
    ...backupTimers(plan),
  ];
}

export const timerUnit = ({ name }: Timer, kind: "timer" | "service"): string => `pulumi-kubeadm-${name}.${kind}`;

export function timerFiles(plan: NodePlan): ManagedFile[] {
  return timersOf(plan).flatMap((timer) => {
    const Unit = { Description: timer.description };
    const Service = {
      Type: "oneshot",
      ExecStart: `/bin/bash ${installedScript(plan.name)} ${timer.entry}`,
      TimeoutStartSec: `${3600 * timeoutFactorOf(plan.args)}`,
      SyslogLevel: "warning",
      LogLevelMax: "notice",
    };
    const Install = { WantedBy: "timers.target" };
    return [
      file("tools", `${UNITS}/${timerUnit(timer, "service")}`, toUnit({ Unit, Service })),
      file("tools", `${UNITS}/${timerUnit(timer, "timer")}`, toUnit({ Unit, Timer: timer.schedule, Install })),
    ];
  });
}

import { describe, expect, it } from "vitest";
import { healthOf } from "../../../lib/cli/health";
import { table } from "../../../lib/cli/status";
import { Report } from "../../../lib/model/step-text";

const component = { name: "main", role: "control-plane", clusterId: "abc", machines: [{ name: "cp1", host: "h" }] };
const FINE = ["cluster=abc", "kubelet=1.36.8", "ready=True", "etcd=leader", "certificate=9000000 9000000 /a.crt"];
const health = (...lines) =>
  healthOf(component, component.machines[0], { kind: "done", report: new Report([...FINE, ...lines].join("\n")) });

describe("a member whose last run did not finish", () => {
  const DRIFT = ["differs=/etc/pulumi-kubeadm/kubeadm.yaml", "stopped=pulumi-kubeadm-backup.timer"];

  it("has that one problem, whose cure is in the program", () => {
    const row = health("unapplied=yes", ...DRIFT);
    expect(row).toMatchObject({ unfinished: true, drift: [] });
    expect(row.problems).toEqual([expect.stringMatching(/^The last run did not finish.*Correct the program/)]);
    expect(table([row])).toMatch(/ unapplied$/);
  });

  it("still shows a service that is stopped", () => {
    expect(health("unapplied=yes", "stopped=kubelet").drift).toEqual(["kubelet is stopped"]);
  });

  it("is told from one that was changed by hand", () => {
    expect(health(...DRIFT).problems).toEqual(Array(2).fill(expect.stringContaining("a new reconcile")));
  });
});

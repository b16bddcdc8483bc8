import { describe, expect, it } from "vitest";
import { agreementProblems } from "../../../lib/cli/agreement";
import { healthOf } from "../../../lib/cli/health";
import { STATUS } from "../../../lib/cli/programs";
import { table } from "../../../lib/cli/status";
import { readAnswer } from "../../../lib/cluster/shell/answer";

const component = { name: "main", role: "control-plane", clusterId: "abc", machines: [{ name: "cp1", host: "h" }] };
const FINE = [
  "state=member",
  "cluster=abc",
  "kubelet=1.36.8",
  "ready=True",
  "etcd=leader",
  "certificate=9000000 9000000 /a.crt",
];
const health = (...lines) =>
  healthOf(component, component.machines[0], {
    kind: "done",
    report: readAnswer(STATUS.answer, [...FINE, ...lines].join("\n")),
  });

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
    expect(health(...DRIFT).problems).toEqual(Array(2).fill(expect.stringContaining("reconcile to any new text")));
  });
});

describe("etcd's size", () => {
  const sized = (mebibytes, quota = 2048) => health(`etcdSize=${mebibytes * 2 ** 20} 1 ${quota * 2 ** 20}`);

  it("is shown against its quota, if it has one", () => {
    expect(table([sized(12)])).toContain(" 12 MiB / 2 GiB ");
    expect(table([sized(1536, -1)])).toMatch(/ 1\.5 GiB +\d/);
  });

  it("is a problem from 85% of the quota", () => {
    expect(sized(1740).problems).toEqual([]);
    expect(sized(1741).problems).toEqual([
      expect.stringContaining("85% of its quota. Run npx pulumi-kubeadm defragment"),
    ]);
  });
});

describe("nodes that disagree", () => {
  const node = (name, ...lines) => ({
    name,
    isControlPlane: name.startsWith("cp"),
    answer: {
      kind: "done",
      receivedAt: 5000,
      report: readAnswer(STATUS.answer, ["state=member", "cluster=abc", ...lines].join("\n")),
    },
  });

  it("are measured against most of the control plane, and not against this computer's clock", () => {
    const nodes = [
      node("cp1", "clock=700"),
      node("cp2", "clock=1000"),
      node("cp3", "clock=1001"),
      node("w1", "clock=1060"),
    ];
    expect(agreementProblems(nodes)).toEqual([expect.stringMatching(/^cp1: Its clock is 300 s behind/)]);
  });

  it("are named for their MTU, unless they report none or are in another cluster", () => {
    const nodes = [
      node("cp1", "mtu=1500"),
      node("w1", "mtu=9001"),
      node("w2", "mtu="),
      node("w3"),
      node("w4", "mtu=1400", "cluster=other"),
    ];
    expect(agreementProblems(nodes)).toEqual([expect.stringMatching(/^w1: Its MTU is 9001 and the cluster's 1500/)]);
  });
});

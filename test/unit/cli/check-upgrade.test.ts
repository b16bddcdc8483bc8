import { expect, it } from "vitest";
import { CHECK_UPGRADE } from "../../../lib/cli/programs";
import { upgradeObstacles } from "../../../lib/cli/upgrade-obstacles";
import { readAnswer } from "../../../lib/cluster/shell/answer";
import { controlPlaneNode, workerNode } from "../render/plans";

const CLUSTER = ["version=1.36.8", "node=cp1 v1.36.8", "node=w1 v1.36.8"];
const api = (removedIn) =>
  `deprecatedApi=group="a.k8s.io",removed_release="${removedIn}",resource="things",subresource="",version="v1beta1"`;

function asked(plan, lines) {
  const reply = lines && {
    kind: "done",
    report: readAnswer(CHECK_UPGRADE.answer, ["state=member", ...lines].join("\n")),
  };
  return { component: { role: plan.role }, machine: { name: plan.name, prepare: { plan } }, reply };
}
const member = (lines = [], args = {}) => asked(controlPlaneNode(args), lines && [...CLUSTER, ...lines]);
const worker = (lines = [], args = {}) => asked(workerNode(args), lines);
const FORCE = { drain: { force: true } };

// biome-ignore format: a case to a line
it.each([
  ["nothing", [member(["budget=a/b 2 1", "budget=a/unused 0 0", api("1.38"), api("")]), worker(["room=512 512 /opt"])], []],
  ["a budget", [member(["budget=shop/db 1 0"]), worker()], ["shop/db allows no eviction"]],
  ["no budget where every drain is forced", [member(["budget=shop/db 1 0"], FORCE), worker([], FORCE)], []],
  ["a removed API, once", [member([api("1.37")]), member([api("1.37")])], ["things in a.k8s.io/v1beta1, which Kubernetes 1.37 removes"]],
  ["cgroup v1", [member(), worker(["cgroupV1=yes"])], ["w1: It uses cgroup v1"]],
  ["no cgroup v1 where it is allowed", [member(), worker(["cgroupV1=yes"], { kubelet: { config: { failCgroupV1: false } } })], []],
  ["no cgroup v1 in a pinned pool", [member(), worker(["cgroupV1=yes"], { version: "1.34.1" })], []],
  ["a node that is far behind", [member(["node=old v1.33.2"])], ["old: It runs v1.33.2, more than 3"]],
  ["a full disk", [member(), worker(["room=511 512 /opt/my programs"])], ["w1: The disk of /opt/my programs has 511 MiB free"]],
  ["an offline member, and no offline worker", [member(), member(null), worker(null)], ["cp1: It is offline"]],
  ["a cluster that cannot be asked", [{ ...member(), reply: { kind: "unreachable", reason: "it is off" } }], ["No control-plane node", "cp1: It cannot be looked at: it is off"]],
])("check-upgrade names %s", (_, machines, texts) => {
  expect(upgradeObstacles(machines, "1.37.3")).toEqual(texts.map((text) => expect.stringContaining(text)));
});

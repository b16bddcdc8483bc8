import { describe, expect, it } from "vitest";
import { runOn } from "./machine";

/** w1 and cp1 have a Node, and cp1 is in etcd too, until a test says otherwise. */
const CLUSTER = 'members cp1 cp2 w1; KEEP="" DOOMED_CLUSTER=""';

/** The step's result. The machine must have been touched as that says, and in no other way. */
function wipe(mode, ...code) {
  const { reports, calls } = runOn("wipe", CLUSTER, ...code, `MODE=${mode}; step_wipe`);
  const result = reports.find((line) => line.startsWith("result="))?.slice(7);
  const stopped = ["stop_units pulumi-kubeadm-virtual-ip.service", "stop_units kubelet.service"];
  expect(calls).toEqual({ wiped: ["wipe_machine"], stopped }[result] ?? []);
  return result;
}

const MODES = ["inspect", "reset", "destroy", "leave", "release", "stop"];
const OUT = "joined w1; no_node w1";

// biome-ignore format: a column for each mode
it.each([
  ["an unmarked machine", "", "blank blank blank blank blank blank"],
  ["a member", "joined w1", "inspected wiped wiped member member member"],
  ["a machine that is out of its cluster", OUT, "inspected wiped wiped wiped wiped stopped"],
  ["a machine that cannot ask its cluster", `${OUT}; API_IS=down`, "inspected wiped wiped unknown unknown stopped"],
  ["another component's machine", `${OUT}; mark claims theirs`, "inspected wiped foreign foreign foreign foreign"],
  ["a machine with no claims", `${OUT}; mark claims ""`, "inspected wiped foreign foreign foreign foreign"],
  ["a member with two claims", "joined w1 claims 'ours theirs'", "inspected wiped shared shared member member"],
  ["a member that a newer roster holds", "joined w1 claims 'ours ours/r2'", "inspected wiped replaced replaced member member"],
  ["a member that this roster holds", "joined w1 claims 'ours ours/r1'", "inspected wiped wiped member member member"],
  ["a member of the doomed cluster", "joined w1; DOOMED_CLUSTER=ours", "inspected wiped wiped wiped member member"],
  ["a member of another than the doomed cluster", "joined w1; DOOMED_CLUSTER=other", "inspected wiped wiped member member member"],
  ["a member whose identity file is blank", "joined w1; file $CLUSTER_ID_FILE", "inspected wiped wiped member member member"],
  ["a machine that was moved out of the doomed cluster by hand", "joined w1; keep_cluster_id; file $PKI/ca.crt other; DOOMED_CLUSTER=ours", "inspected wiped wiped member member member"],
  ["a machine that is still listed", `${OUT}; KEEP="a nonce-w1"`, "inspected wiped wiped wiped kept kept"],
  ["a machine that has another name now", `${OUT}; NODE_NAME=w9`, "inspected wiped wiped wiped kept kept"],
])(`%s, in the modes ${MODES.join(", ")}`, (_, given, results) => {
  expect(MODES.map((mode) => wipe(mode, given)).join(" ")).toBe(results);
});

describe("a released machine", () => {
  const NO_CREDENTIALS = "rm $ROOT/etc/kubernetes/kubelet.conf";
  const CP_WITHOUT_NODE = "joined cp2; no_node cp2";

  it.each([
    ["whose Node is not Ready", "joined w1; node w1 ready=Unknown", "member"],
    ["whose Node has no address yet", "joined w1; node w1 address=", "member"],
    ["whose name another machine has taken", "joined w1; node w1 address=192.0.2.210", "wiped"],
    ["that has lost its credentials", `${OUT}; ${NO_CREDENTIALS}`, "unknown"],
    ["whose Node cannot be read", `${OUT}; kube_once() { [[ $* == *readyz ]]; }`, "unknown"],
    ["with no Node that is still in etcd", CP_WITHOUT_NODE, "member"],
    [
      "with no Node whose etcd has no quorum",
      `${CP_WITHOUT_NODE}; no_etcd_member cp2; etcd_member cp1 down`,
      "unknown",
    ],
    ["that has left etcd and still has a Node", "joined cp2; no_etcd_member cp2", "member"],
    ["that is in neither", `${CP_WITHOUT_NODE}; no_etcd_member cp2`, "wiped"],
    ["that never began to join", "joined w1 state blank; API_IS=down", "wiped"],
    ["whose wipe was cut off", "joined w1 state wiping; API_IS=down", "wiped"],
    ["whose join never got credentials", `joined w1 state joining; ${NO_CREDENTIALS}`, "wiped"],
    ["whose join got as far as a Node", "joined w1 state joining", "member"],
    [
      "whose join left etcd data",
      `joined cp2 state joining; ${NO_CREDENTIALS}; mkdir -p $ROOT/var/lib/etcd/member`,
      "unknown",
    ],
  ])("%s answers as its cluster does", (_, given, result) => {
    expect(wipe("release", given)).toBe(result);
  });

  it("asks the API servers that it has heard of when its endpoint is dead", () => {
    const only = (address) => `file $STATE/backends $'192.0.2.11\\n192.0.2.12'
      kube_once() { [[ "\${KUBE[*]}" == *${address}:6443 ]]; }`;
    expect([only("192.0.2.12"), only("192.0.2.13")].map((api) => wipe("release", OUT, api))).toEqual([
      "wiped",
      "unknown",
    ]);
  });

  it.each([
    ["joined again", "node w1", "member"],
    ["gone to another component", "(mark claims theirs)", "foreign"],
  ])("is left alone if it has %s during the wait for its lock", (_, meanwhile, result) => {
    expect(wipe("release", OUT, `lock() { ${meanwhile}; }`)).toBe(result);
  });
});

it.each([
  ["inspect", "joined w1"],
  ["leave", "joined w1 claims theirs"],
])("%s after `%s` asks no running step to stop", (mode, given) => {
  expect(runOn("wipe", CLUSTER, given, `recorded take_turn; MODE=${mode}; step_wipe`).calls).toEqual([]);
});

it.each(["reset", "destroy", "leave", "release"])("%s wipes nothing once its run is over", (mode) => {
  const code = `end_run; stop_step() { report stopped yes; exit; }; MODE=${mode}; step_wipe`;
  expect(runOn("wipe", CLUSTER, OUT, code)).toMatchObject({
    calls: [],
    reports: expect.arrayContaining(["stopped=yes"]),
  });
});

describe.each(["reset", "destroy", "leave", "release"])("%s, while another step waits for the machine,", (mode) => {
  const meanwhile = (step) => `ROUND=first; lock() { (lock() { :; }; ${step}); }`;

  it("wipes it if that is a visit of the same round, through another of its addresses", () => {
    expect(wipe(mode, OUT, meanwhile("wipe_and_report() { :; }; step_wipe"))).toBe("wiped");
  });

  it.each([
    ["a visit of another round", "ROUND=second; wipe_and_report() { :; }; step_wipe"],
    ["any other step", "take_turn node"],
  ])("stops if that is %s", (_, step) => {
    const code = `stop_step() { report stopped yes; exit; }; MODE=${mode}; step_wipe`;
    expect(runOn("wipe", CLUSTER, OUT, meanwhile(step), code)).toMatchObject({
      calls: [],
      reports: expect.arrayContaining(["stopped=yes"]),
    });
  });
});

it.each([
  ["ours ours/r1", "r1", false],
  ["ours ours/r2", "r1", true],
  ["ours ours/r2", "", false],
  ["ours theirs", "", true],
  ["theirs", "r1", false],
])("with the claims %j, the holder %j hears that the cluster lives on: %s", (claims, holder, expected) => {
  const { reports } = runOn("wipe", `joined cp1 claims '${claims}'; HOLDER=${holder} MODE=inspect; step_wipe`);
  expect(reports.includes("livesOn=yes")).toBe(expected);
});

it("reports the local volumes that a wipe leaves", () => {
  const kept = (...code) => runOn("wipe", CLUSTER, "joined w1", ...code, "MODE=reset; step_wipe").reports.join();
  expect(kept()).not.toContain("keptVolumes");
  expect(kept("file $VOLUMES/pvc-1/file")).toMatch(/keptVolumes=.*pulumi-kubeadm-volumes,result=wiped/);
});

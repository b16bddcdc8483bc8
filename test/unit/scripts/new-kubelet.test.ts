import { describe, expect, it } from "vitest";
import { attemptOn, runOn } from "./machine";

/** Reports how many manifests are in place when the kubelet is replaced. */
const MEMBER = `joined cp1; members cp1 cp2 cp3; LISTED=3 KUBELET_VERSION=1.37.3; set_pending kubelet-upgrade
  succeeding crictl containers_of has_stopped static_pod_is_healthy kubelet_is_up run_upgrade
  failing resource_policy_moves; printing running_kubelet_version "Kubernetes v1.36.8"; printing cluster_version 1.37.3
  for pod in "\${STATIC_PODS[@]}"; do file $MANIFESTS/$pod.yaml; file $STATE/manifests/$pod.yaml; done
  count() { report "$1" "$(find $MANIFESTS -name '*.yaml' | grep -c . || true)"; }
  update_kubelet() { count during; }`;
const KUBELET_IS_DOWN = "failing running_kubelet_version kubelet_is_up";

const manifests = (...code) => runOn("control-plane", MEMBER, ...code, "upgrade_kubelet; count after").reports;
const failedUpgrade = (...code) => [MEMBER, ...code, `(trap '"$UNDO"' EXIT; upgrade_kubelet) & wait $! || true`];

describe("a control-plane node's kubelet", () => {
  it.each([
    ["as it is", ""],
    [
      "with a new CPU policy",
      `KUBELET_ROOT=kubelet; succeeding resource_policy_moves; systemctl() { ${KUBELET_IS_DOWN}; }`,
    ],
  ])("goes to the next minor %s while the static pods are stopped", (_, condition) => {
    expect(manifests(condition)).toEqual(["during=0", "after=4"]);
  });

  it.each([
    ["within a minor", 'printing running_kubelet_version "Kubernetes v1.37.0"'],
    ["while it is down", KUBELET_IS_DOWN],
    ["where only two members are listed", "LISTED=2"],
    ["where the other two have yet to join", "no_etcd_member cp2; no_etcd_member cp3"],
  ])("is replaced under running pods %s", (_, condition) => {
    expect(manifests(condition)).toEqual(["during=4", "after=4"]);
  });

  it.each([
    ["while it runs", ""],
    ["while it is down", KUBELET_IS_DOWN],
  ])("is not replaced %s where etcd would lose its quorum", (_, condition) => {
    const refused = "etcd_member cp3 down; (upgrade_kubelet) || report refused yes; count after";
    expect(attemptOn("control-plane", MEMBER, condition, refused).reports).toEqual(["refused=yes", "after=4"]);
  });
});

describe("an upgrade that fails with the static pods stopped", () => {
  const DOES_NOT_START = "update_kubelet() { exit 1; }";
  const reportsOf = (...code) => attemptOn("control-plane", ...code).reports;

  it("puts the manifests back where the kubelet does not start", () => {
    expect(reportsOf(...failedUpgrade(DOES_NOT_START), "count after")).toEqual(["after=4"]);
  });

  it("starts no API server on an etcd that has lost its data", () => {
    expect(reportsOf(...failedUpgrade("failing etcd_holds_our_data"), "count after")).toEqual(["during=0", "after=1"]);
  });

  it.each([
    ["gets its kubelet from the next run, without an API", "failing etcd_answers", ["during=4"]],
    ["leaves a running etcd to the check of the quorum", "succeeding etcd_answers", []],
    ["gets no kubelet that kubeadm has not prepared", "failing etcd_answers; KUBELET_VERSION=1.38.0", []],
  ])("%s", (_, condition, expected) => {
    const nextRun = `${KUBELET_IS_DOWN}; API_IS=down; update_kubelet() { count during; }; ${condition}; mend_kubelet`;
    expect(reportsOf(...failedUpgrade(DOES_NOT_START), nextRun)).toEqual(expected);
  });
});

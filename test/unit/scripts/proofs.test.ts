import { describe, expect, it } from "vitest";
import { attemptOn, holdsOn, runOn } from "./machine";

describe("a DaemonSet's rollout", () => {
  /** Each pod is "name|node|revision|Ready|restarts". */
  const daemons = (...pods) => `joined cp1; members cp1 w1; PODS='${pods.join("\n")}'
    printing field_of "4 4 2"; printing current_revision new`;
  const [OWN, OTHER] = ["a|cp1|new|True|0", "b|w1|new|True|0"];
  const LOOK = "look_at_daemons kube-proxy kube-proxy";
  const W1_DOWN = "node w1 ready=Unknown";

  it.each([
    ["done", "all pods are new and Ready", [OWN, OTHER], ""],
    ["going", "one is old", [OWN, "b|w1|old|True|0"], ""],
    ["going", "one is missing", [OWN], ""],
    ["going", "one has no node", [OWN, "b||new||"], ""],
    ["going", "a new one has restarted once", [OWN, "b|w1|new|False|1"], ""],
    ["failing", "a new one has restarted twice", [OWN, "b|w1|new|False|2"], ""],
    ["done", "that one is Ready now", [OWN, "b|w1|new|True|2"], ""],
    ["going", "only an old one crashes", [OWN, "b|w1|old|False|9"], ""],
    ["done", "the only old one is on a node that is down", [OWN, "b|w1|old|False|0"], W1_DOWN],
    ["going", "the only new one is on a node that is down", ["a|cp1|old|True|0", OTHER], W1_DOWN],
  ])("is %s when %s", (state, _, pods, given) => {
    expect(runOn("settle", daemons(...pods), given, `${LOOK}; echo $ROLLOUT`).stdout).toBe(state);
  });

  it("is not judged before its controller has seen the change", () => {
    expect(holdsOn("settle", daemons(OWN, OTHER), 'printing field_of "5 4 2"', LOOK)).toBe(false);
  });

  it("is tried on this node only when a node that is down holds it up", () => {
    const old = daemons("a|cp1|old|True|0", "b|w1|old|True|0");
    expect(runOn("settle", old, LOOK).calls).toEqual([]);
    expect(runOn("settle", old, W1_DOWN, LOOK).calls).toEqual([
      expect.stringContaining("delete pod -n kube-system a "),
    ]);
  });

  it("is not proved by pods that are Ready between restarts", () => {
    const restarting = `sleep() { SECONDS=$((SECONDS + 60)); PODS="a|cp1|new|True|$SECONDS"$'\\n${OTHER}'; }`;
    const proved = (given) => holdsOn("settle", daemons(OWN, OTHER), given, "daemons_stay_up kube-proxy kube-proxy");
    expect([proved(""), proved(restarting)]).toEqual([true, false]);
  });

  it("that is not proved gets its settings and its template back", () => {
    const code = `echo '{"a":1}' >$WORK/old-settings; echo '{"b":2}' >$WORK/old-template; prove_add_on daemonset/p p false`;
    expect(attemptOn("settle", code).calls).toEqual([
      expect.stringMatching(/^patch .* configmap\/p .*"\/data","value":\{"a":1\}/),
      expect.stringMatching(/^patch .* daemonset\/p .*"\/spec\/template","value":\{"b":2\}/),
    ]);
  });
});

describe("this node's etcd", () => {
  const MEMBER = "joined cp1; members cp1";
  const [MIB, GIB] = [2 ** 20, 2 ** 30];

  it.each([
    ["at the same revision", "", true],
    ["at a later revision", "ETCD_REVISION=1000", true],
    ["without a quorum", "etcd_member cp2 down", true],
    ["at an earlier revision", "ETCD_REVISION=499", false],
    ["as another cluster", "ETCD_CLUSTER=78 ETCD_REVISION=1000", false],
    ["when it does not answer", "etcd_member cp1 down", false],
    [
      "when it did not answer at a later look",
      "etcd_member cp1 down; note_etcd_identity; etcd_member cp1; ETCD_REVISION=1",
      false,
    ],
    ["when nothing was noted", "rm $STATE/etcd-identity; ETCD_REVISION=1", true],
  ])("holds our data or not %s", (_, change, expected) => {
    expect(holdsOn("control-plane", MEMBER, "note_etcd_identity", change, "etcd_holds_our_data")).toBe(expected);
  });

  it.each([
    [8.5 * MIB, 10 * MIB, false],
    [8.5 * MIB + 1, 10 * MIB, true],
    [2 * GIB - 2 * MIB, 0, false],
    [2 * GIB - MIB, 0, true],
    [2 * GIB - MIB, "", true],
    [2 * GIB, 4 * GIB, false],
    [9 * GIB, -1, false],
  ])("with %i bytes and the quota %j is full: %s", (size, quota, expected) => {
    expect(holdsOn("control-plane", MEMBER, `ETCD_SIZE=${size} ETCD_QUOTA=${quota}`, "etcd_is_full")).toBe(expected);
  });

  it("is not taken for full when it does not answer", () => {
    expect(holdsOn("control-plane", MEMBER, "ETCD_QUOTA=1; etcd_member cp1 down", "etcd_is_full")).toBe(false);
  });

  it.each([
    ["ETCD_ALARM='NOSPACE NOSPACE'", ["etcd disarm"]],
    ["ETCD_ALARM=NOSPACE ETCD_QUOTA=1", []],
    ["ETCD_ALARM='NOSPACE CORRUPT'", []],
    ["ETCD_ALARM=", []],
  ])("has its alarm disarmed only for space that is there again: %s", (given, calls) => {
    expect(runOn("control-plane", MEMBER, given, "clear_space_alarm").calls).toEqual(calls);
  });

  it.each([
    ["3.6.5-0", "3.5.21-0", "up", "3.6.5-0"],
    ["3.10.0-0", "3.9.1-0", "up", "3.10.0-0"],
    ["v3.6.5@sha256:abc", "v3.5.21", "up", "v3.6.5@sha256:abc"],
    ["3.6.5-0", "3.5.21-0", "down", "3.5.21-0"],
    ["3.6.5-0", "3.6.4-0", "up", "3.6.4-0"],
    ["3.5.21-0", "3.6.5-0", "up", "3.6.5-0"],
    ["3.6.5-0", "custom", "up", "custom"],
  ])("that runs %s, is wanted at %s and is %s gets %s", (running, wanted, state, expected) => {
    const image = (tag) => `    image: registry.example:5000/etcd:${tag}`;
    const manifests = `file $MANIFESTS/etcd.yaml '${image(running)}'; file $WORK/manifests/etcd.yaml '${image(wanted)}'`;
    const code = `etcd_member cp1 ${state}; keep_newer_etcd; cat $WORK/manifests/etcd.yaml`;
    expect(runOn("control-plane", MEMBER, manifests, code).stdout).toBe(image(expected));
  });
});

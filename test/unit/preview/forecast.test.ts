import { describe, expect, it } from "vitest";
import { nodeSettings } from "../../../lib/cluster/plan/node-settings";
import { forecastComponent, forecastDeletion, predecessorOf } from "../../../lib/cluster/preview/forecast";
import { foreseenProblems } from "../../../lib/cluster/preview/refusals";
import { forecastText } from "../../../lib/cluster/preview/text";
import { UNKNOWN } from "../../../lib/validation/values";
import { controlPlaneNode } from "../render/plans";

const at = (name) => ({ host: `10.0.${name.startsWith("cp") ? 0 : 1}.${name.replace(/\D/g, "")}` });
const listOf = (...names) => Object.fromEntries(names.map((name) => [name, at(name)]));

/** `plane` are the control plane's arguments, and `pool` a pool's, if the component is one. */
function component(nodes, { plane = {}, pool = undefined, ...rest } = {}) {
  const { cluster, args } = controlPlaneNode(plane);
  const shared = pool ? { role: "worker", cluster, args: pool } : { role: "control-plane", cluster, args };
  const plans = Object.entries(nodes).map(([name, node]) => [
    name,
    { ...shared, name, node: nodeSettings(shared.args, node) },
  ]);
  const publicHosts = new Map(
    Object.entries(nodes).flatMap(([name, { host }]) => (host === UNKNOWN ? [] : [[name, host]])),
  );
  return {
    title: "it",
    role: shared.role,
    nodes: new Map(plans),
    publicHosts,
    wipe: true,
    maxUnavailable: 1,
    packageDigest: "d",
    ...rest,
  };
}

/** As a run that succeeded leaves it. */
function applied({ title, role, nodes }, overrides = {}) {
  const lastNode = (plan) => {
    const request = plan.node.offline ? undefined : { plan, lookAgain: ["d"] };
    return { machine: plan.node, publicHost: plan.node.host, request, isApplied: true, isMember: true, ...overrides };
  };
  return {
    title,
    role,
    wipe: true,
    nodes: new Map([...nodes].map(([name, plan]) => [name, lastNode(plan)])),
  };
}

const linesOf = (forecasts) =>
  (forecastText("", forecasts)?.split("\n") ?? []).slice(1).map((line) => line.trim().replace(/ {2,}/, ": "));
const planFor = (next, last) => linesOf(forecastComponent(next, last));

const MEMBERS = listOf("cp1", "cp2", "cp3");
const WORKERS = listOf("w1", "w2");
const pool = (args = {}, nodes = WORKERS, rest = {}) => component(nodes, { pool: args, ...rest });
const LAST_POOL = applied(pool());
const LAST_PLANE = applied(component(MEMBERS, { plane: { version: "1.36.8" } }));

describe("the plan", () => {
  it("of an upgrade names the versions, the pace, the backup and the add-ons", () => {
    expect(planFor(component(MEMBERS), LAST_PLANE)).toEqual([
      "cp1, cp2, cp3: drain and upgrade 1.36.8 to 1.37.3, one at a time; a backup first",
      "the cluster: update kube-proxy (version)",
      "the cluster: update CoreDNS (version)",
    ]);
  });

  it("of a rotation names its steps in the order in which they are taken", () => {
    const rotate = { encryptionKey: "leak", serviceAccountKey: "leak" };
    expect(planFor(component(MEMBERS, { plane: { rotate } }), applied(component(MEMBERS)))).toEqual([
      expect.stringMatching(/^cp1, cp2, cp3: restart /),
      "the cluster: take a backup",
      expect.stringMatching(/^the cluster: sign with new keys/),
      expect.stringMatching(/^the cluster: encrypt every Secret/),
    ]);
  });

  it.each(["encryptionKey", "serviceAccountKey", "certificateAuthority"])("of a new %s names one backup", (key) => {
    const plan = planFor(component(MEMBERS, { plane: { rotate: { [key]: "leak" } } }), applied(component(MEMBERS)));
    expect(plan.filter((line) => line.includes("backup"))).toEqual(["the cluster: take a backup"]);
  });

  // biome-ignore format: an edit to a line
  it.each([
    ["no edit", pool(), []],
    ["an edit that costs nothing", pool({ drain: { force: true } }), []],
    ["an offline node", pool({}, { ...WORKERS, w2: { ...at("w2"), offline: true } }), ["w2: mark offline: it is not dialled, drained or wiped"]],
    ["a removal without a wipe", pool({}, listOf("w1"), { wipe: false }), ["w2 (10.0.1.2): drain, remove from the cluster, leave unwiped"]],
    ["a roll in two lanes", pool({ containerdConfig: { oom_score: 1 } }, WORKERS, { maxUnavailable: 2 }), ["w1, w2: restart containerd (containerdConfig.oom_score), 2 at a time"]],
    ["maintenance", pool({ maintenance: { revision: "1", reboot: true } }), [expect.stringMatching(/^w1, w2: drain \(maintenance.*; run maintenance and reboot, one at a time$/)]],
    ["an unknown setting", pool({ kubelet: { config: { maxPods: UNKNOWN } } }), ["w1, w2: may restart the kubelet (kubelet.config.maxPods is not known yet)"]],
    ["an unknown file", pool({ files: { "/etc/a": { content: UNKNOWN } } }), []],
    ["an unknown version", pool({ version: UNKNOWN }), ["w1, w2: may drain and upgrade (version is not known yet)"]],
    ["a change to reconcile", pool({ reconcile: "now" }), [expect.stringMatching(/^w1, w2: may put back what has drifted/)]],
    ["another package", pool({}, WORKERS, { packageDigest: "newer" }), [expect.stringMatching(/^w1, w2: may restart what this version/)]],
    ["a new id", pool({}, { ...WORKERS, w2: { ...at("w2"), id: "2" } }), [expect.stringMatching(/^w2 \(10.0.1.2\): may be another machine.*WIPE/)]],
  ])("of a pool with %s", (_, next, lines) => {
    expect(planFor(next, LAST_POOL)).toEqual(lines);
  });

  it("of a pinned pool says only that the cluster's upgrade may restart containerd", () => {
    const pinned = (version) => component(WORKERS, { pool: { version: "1.36.8" }, plane: { version } });
    expect(planFor(pinned("1.37.3"), applied(pinned("1.36.8")))).toEqual([
      "w1, w2: may restart containerd (cluster.version)",
    ]);
  });

  it("tells of a run that did not finish", () => {
    expect(planFor(pool(), applied(pool(), { isApplied: false }))).toEqual([
      expect.stringContaining("w1, w2: may finish"),
    ]);
  });

  it("still tells of the wipe when a replacement is tried again", () => {
    const last = applied(pool({}, listOf("w1")), { isApplied: false, isBeingReplaced: true });
    expect(planFor(pool({}, listOf("w1")), last)[0]).toMatch(/then the old one: .*WIPE/);
  });

  it("of a retained pool's deletion leaves its machines", () => {
    expect(linesOf(forecastDeletion({ ...LAST_POOL, isRetained: true }, [], false))).toEqual([
      expect.stringMatching(/: leave running, unwiped$/),
    ]);
  });

  it("of a pool that has moved takes up where the old one left off", () => {
    expect(predecessorOf(pool(), [LAST_PLANE, LAST_POOL])).toBe(LAST_POOL);
    expect(predecessorOf(pool({}, listOf("w3")), [LAST_PLANE, LAST_POOL])).toBeUndefined();
  });

  it("of a deleted pool spares the machines that another component lists", () => {
    expect(linesOf(forecastDeletion(LAST_POOL, [pool({}, listOf("w1"), { title: "the heir" })], false))).toEqual([
      "w2 (10.0.1.2): drain, remove from the cluster, WIPE",
      "w1: stay, as a node of the heir",
    ]);
  });

  it("stays short at 500 nodes that each change in their own way, and shows the wipe first", () => {
    const names = Array.from({ length: 500 }, (_, index) => `w${index}`);
    const edited = names.slice(1).map((name) => [name, { ...at(name), kubelet: { config: { [name]: 1 } } }]);
    const lines = planFor(pool({}, Object.fromEntries(edited)), applied(pool({}, listOf(...names))));
    expect([lines.length, lines[0], lines.at(-1)]).toEqual([
      13,
      expect.stringContaining("WIPE"),
      expect.stringContaining("488 more machines"),
    ]);
  });
});

describe("a preview", () => {
  const refused = (next, last) => foreseenProblems(next, last, [last]).map(({ path }) => path.join("."));
  const plane = (args) => component(MEMBERS, { plane: { version: "1.36.8", ...args } });

  // biome-ignore format: an edit to a line
  it.each([
    ["a downgrade", plane({ version: "1.36.7" }), LAST_PLANE, ["version"]],
    ["a skipped minor", plane({ version: "1.38.0" }), LAST_PLANE, ["version"]],
    ["the next minor", plane({ version: "1.37.0" }), LAST_PLANE, []],
    ["fixed settings", plane({ dnsDomain: "a.local", encryptSecrets: false, serviceSubnet: "10.0.0.0/24" }), LAST_PLANE, ["serviceSubnet", "dnsDomain", "encryptSecrets"]],
    ["a fixed setting that is only spelled out", plane({ podSubnet: "10.244.0.0/16", encryptSecrets: true }), LAST_PLANE, []],
    ["the undoing of an edit that was never applied", plane({}), applied(plane({ version: "1.37.3", dnsDomain: "a" }), { isApplied: false }), []],
    ["a pool's downgrade", pool({ version: "1.36.8" }), LAST_POOL, ["version", "version"]],
    ["an older version for new machines", pool({ version: "1.36.8" }, listOf("w3")), LAST_POOL, []],
    ["a member's host under a new name", pool({}, { w9: at("w1") }), LAST_POOL, ["nodes.w9.host"]],
    ["the same with an id, for a reimaged machine", pool({}, { w9: { ...at("w1"), id: "new" } }), LAST_POOL, []],
    ["a new name for a machine whose replacement was refused", pool({}, { w9: at("w1") }), applied(pool(), { isApplied: false }), []],
    ["the undoing of an upgrade that only a newcomer had", plane({}), applied(plane({ version: "1.37.3" }), { isMember: false }), []],
    ["a new name for a machine that never joined", pool({}, { w9: at("w1") }), applied(pool(), { isMember: false }), []],
  ])("judges %s", (_, next, last, paths) => {
    expect(refused(next, last)).toEqual(paths);
  });
});

describe("a pool's plan after a rotation", () => {
  it("names the restart of its kubelets, until they have followed", () => {
    const rotated = pool({}, WORKERS, { keys: "second" });
    expect(planFor(rotated, LAST_POOL)).toEqual(["w1, w2: restart the kubelet (the cluster's keys)"]);
    expect(planFor(rotated, applied(pool(), { followedKeys: "second" }))).toEqual([]);
    expect(planFor(pool({}, WORKERS, { keys: UNKNOWN }), LAST_POOL)).toEqual([
      "w1, w2: may restart the kubelet (the cluster's keys are not known yet)",
    ]);
  });
});

import { isDeepStrictEqual } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { controlPlaneProblems } from "../../../lib/cluster/validate/control-plane";
import { knownValue } from "../../../lib/pulumi/checked-arguments";
import { NEWEST_MINOR } from "../../../lib/releases/versions";
import { decompress } from "../../../lib/text/decode";
import { privateKey } from "../arguments/arguments";
import { CA_KEY, CLIENT_KEY, deploy, isSecret, nodes, TOKEN, waitsFor } from "./stack";

const LOCAL = "command:local:Command";
const REMOTE = "command:remote:Command";
const PASSWORD = "correct-horse";

/** As text, with all that is compressed in it opened. */
const unpacked = (value) => JSON.stringify(value).replace(/H4sI[\w+/=]+/g, decompress);

const each = (children, take, names = /./) =>
  Object.fromEntries(
    Object.entries(children).flatMap(([name, child]) => (names.test(name) ? [[name, take(child)]] : [])),
  );
const inputs = ({ children }, names?) => each(children, (child) => child.inputs, names);

describe("a control plane and a pool", () => {
  let stack;
  const steps = (type?) =>
    Object.entries(stack.children).filter(([, child]) => child.type.startsWith(type ?? "command:"));
  beforeAll(async () => {
    const secrets = { files: { "/etc/token": { content: pulumi.secret(PASSWORD) } } };
    stack = await deploy({ controlPlane: secrets, pool: { ...secrets, maintenance: { revision: "1" } } });
  });

  // These are in users' state. A child with a new name or type is deleted, and the roster's delete wipes machines.
  it("keep the names, types and parents of their children", () => {
    expect(each(stack.children, (child) => child.type)).toEqual({
      "cp/claim": LOCAL,
      "cp/roster": LOCAL,
      "cp/cp1/prepare": LOCAL,
      "cp/cp2/prepare": LOCAL,
      "cp/guard": LOCAL,
      "cp/init": REMOTE,
      "cp/admit": REMOTE,
      "cp/release-replaced": LOCAL,
      "cp/cp1/converge": REMOTE,
      "cp/cp2/converge": REMOTE,
      "cp/cp1/join": REMOTE,
      "cp/cp2/join": REMOTE,
      "cp/network": REMOTE,
      "cp/keys": LOCAL,
      "cp/settle": REMOTE,
      "cp/release-departed": LOCAL,
      "cp/provider": "pulumi:providers:kubernetes",
      "pool/claim": LOCAL,
      "pool/roster": LOCAL,
      "pool/w1/prepare": LOCAL,
      "pool/w2/prepare": LOCAL,
      "pool/retire": LOCAL,
      "pool/notice": LOCAL,
      "pool/guard": LOCAL,
      "pool/admit": REMOTE,
      "pool/release-replaced": LOCAL,
      "pool/join": LOCAL,
      "pool/w1/converge": REMOTE,
      "pool/w2/converge": REMOTE,
      "pool/w1/resume": REMOTE,
      "pool/w2/resume": REMOTE,
      "pool/keys": LOCAL,
      "pool/settle": REMOTE,
      "pool/release-departed": LOCAL,
    });
    for (const [name, { parent }] of Object.entries(stack.children)) expect(parent).toBe(name.split("/")[0]);
  });

  it("keep their own types", async () => {
    expect(await knownValue([stack.controlPlane.urn, stack.pool.urn])).toEqual([
      expect.stringMatching(/[:$]pulumi-kubeadm:index:ControlPlane::cp$/),
      expect.stringMatching(/[:$]pulumi-kubeadm:index:WorkerPool::pool$/),
    ]);
  });

  it("have no step with triggers, and none of a node's with a delete", () => {
    const having = (input) => steps().flatMap(([name, child]) => (input in child.inputs ? [name] : []));
    expect(having("triggers")).toEqual([]);
    expect(having("delete").sort()).toEqual([
      "cp/guard",
      "cp/roster",
      "pool/guard",
      "pool/notice",
      "pool/retire",
      "pool/roster",
    ]);
  });

  it("keep every stdin secret, and what is printed in answer", () => {
    for (const [name, { inputs, secretOutputs }] of steps().filter(([name]) => !name.endsWith("/claim"))) {
      expect(isSecret(inputs.stdin), name).toBe(true);
      expect(secretOutputs, name).toEqual(expect.arrayContaining(["stdout", "stderr"]));
      expect(inputs.logging, name).toBe("stderr");
    }
    for (const [name, { inputs }] of steps(REMOTE)) expect(inputs.addPreviousOutputInEnv, name).toBe(false);
  });

  it("put no secret in a command, which errors print, or in a plain input", () => {
    const all = Object.values(stack.children).flatMap((child) => Object.entries(child.inputs));
    const shown = all.filter(([key, value]) => ["create", "update", "delete"].includes(key) || !isSecret(value));
    for (const secret of [PASSWORD, TOKEN, CA_KEY, CLIENT_KEY, privateKey.split("\n")[1]]) {
      expect(unpacked(all).includes(secret), secret).toBe(true);
      expect(unpacked(shown).includes(secret), secret).toBe(false);
    }
  });

  it("give the CA's key only to the control plane's joins", () => {
    const given = steps().filter(([, { inputs }]) => unpacked(inputs).includes(CA_KEY));
    expect(given.map(([name]) => name).sort()).toEqual(["cp/cp1/join", "cp/cp2/join"]);
  });

  it("have one secret output, the kubeconfig", async () => {
    const { controlPlane, pool } = stack;
    const { nodes, pauseImage, certificatesExpireAt, cluster, kubeconfig } = controlPlane;
    const open = [nodes, pauseImage, certificatesExpireAt, cluster, pool.nodes, pool.readyNodes, pool.availableNodes];
    expect(await pulumi.isSecret(pulumi.output(open))).toBe(false);
    expect(await pulumi.isSecret(kubeconfig)).toBe(true);
  });

  it.each(["cp/init", "cp/network"])("never run %s again", (name) => {
    const { inputs, ignored } = stack.children[name];
    expect(ignored).toEqual(expect.arrayContaining(Object.keys(inputs)));
  });

  it("skip the pool's drain only when the control plane is deleted, and a guard only when its component is", () => {
    const skipped = steps().flatMap(([name, { deletedWith }]) => (deletedWith ? [[name, deletedWith]] : []));
    expect(Object.fromEntries(skipped)).toEqual({ "pool/retire": "cp", "cp/guard": "cp", "pool/guard": "pool" });
  });

  it.each([
    ["cp/cp1/prepare", "cp/roster"],
    ["cp/guard", "cp/roster"],
    ["cp/init", "cp/guard"],
    ["cp/init", "cp/cp2/prepare"],
    ["cp/cp1/converge", "cp/admit"],
    ["cp/cp2/converge", "cp/cp1/converge"],
    ["cp/cp1/join", "cp/cp2/converge"],
    ["cp/cp2/join", "cp/cp1/join"],
    ["cp/settle", "cp/cp2/join"],
    ["cp/network", "cp/cp2/converge"],
    ["cp/settle", "cp/network"],
    ["cp/keys", "cp/cp2/join"],
    ["cp/settle", "cp/keys"],
    ["pool/keys", "cp/settle"],
    ["pool/keys", "pool/w2/resume"],
    ["pool/settle", "pool/keys"],
    ["pool/admit", "cp/cp2/converge"],
    ["pool/retire", "pool/roster"],
    ["pool/notice", "pool/retire"],
    ["pool/guard", "pool/notice"],
    ["pool/admit", "pool/guard"],
    ["pool/join", "pool/retire"],
    ["pool/join", "pool/release-replaced"],
    ["pool/w1/converge", "pool/join"],
    ["pool/w1/converge", "cp/settle"],
    ["pool/w2/converge", "pool/w1/resume"],
    ["pool/settle", "pool/w2/resume"],
    ["pool/release-departed", "pool/settle"],
  ])("start %s only after %s", (later, earlier) => {
    expect(waitsFor(stack.children, later)).toContain(earlier);
  });

  it("prepare and join workers beside the control plane", () => {
    expect(waitsFor(stack.children, "pool/w2/prepare").sort()).toEqual(["pool/claim", "pool/roster"]);
    expect(waitsFor(stack.children, "pool/join")).not.toContain("cp/cp1/join");
  });
});

it("makes the same inputs from any order of nodes", async () => {
  const listed = (order) => ({
    controlPlane: { nodes: nodes(...order(["cp1", "cp2", "cp3"])) },
    pool: { nodes: nodes(...order(["w1", "w2", "w3"])) },
  });
  const forwards = inputs(await deploy(listed((names) => names)));
  expect(inputs(await deploy(listed((names) => names.toReversed())))).toEqual(forwards);
});

it("makes the same inputs from any order of keys, which programs in other languages do not keep", async () => {
  const site = {
    ssh: { user: "ubuntu", port: 2222, password: "a password", proxy: { user: "jump", host: "192.0.2.1" } },
    labels: { b: "1", a: "2" },
    annotations: { b: "1", a: "2" },
    taints: [{ key: "a", value: "b", effect: "NoSchedule" }],
    kubelet: { config: { maxPods: 50, cpuCFSQuota: false } },
    drain: { timeoutSeconds: 60, force: true },
  };
  const more = {
    kubeProxyConfig: { conntrack: { min: 1, maxPerCore: 0 }, clientConnection: { qps: 5 } },
    apiServer: { extraArgs: [{ name: "v", value: "2" }], patch: { metadata: { labels: { b: "1", a: "2" } } } },
    dns: { upstreams: ["192.0.2.53"], forwarders: { "b.example": ["192.0.2.54"], "a.example": ["192.0.2.55"] } },
    flannel: { mtu: 1400, backend: "vxlan" },
  };
  const given = { controlPlane: { ...site, ...more }, pool: site };
  const reversed = JSON.parse(JSON.stringify(given), (_key, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
  );
  const [forwards, backwards] = [inputs(await deploy(given)), inputs(await deploy(reversed))];
  const differs = (name) => !isDeepStrictEqual(forwards[name], backwards[name]);
  expect(Object.keys(forwards)).toContain("pool/roster");
  expect(Object.keys(forwards).filter(differs)).toEqual([]);
});

it("changes no input of another node when a worker is added", async () => {
  const others = /^(cp|pool\/w[13])\//;
  const before = await deploy({ pool: { nodes: nodes("w1", "w3") } });
  const after = await deploy({ pool: { nodes: nodes("w1", "w2", "w3") } });
  expect(Object.keys(inputs(before, others))).toContain("pool/w3/converge");
  expect(inputs(after, others)).toEqual(inputs(before, others));
  expect(inputs(after)["pool/admit"]).not.toEqual(inputs(before)["pool/admit"]);
});

it("has an empty pool settle only after the control plane", async () => {
  const { children } = await deploy({ pool: { nodes: {} } });
  expect(waitsFor(children, "pool/settle")).toEqual(expect.arrayContaining(["cp/settle", "pool/admit"]));
});

it("has no step for an offline node, which takes up one of the pool's lanes", async () => {
  const pool = { maxUnavailable: 2, nodes: nodes("w1", "w2", "w3") };
  expect(waitsFor((await deploy({ pool })).children, "pool/w2/converge")).not.toContain("pool/w1/converge");
  pool.nodes.w3.offline = true;
  const { children } = await deploy({ pool });
  expect(waitsFor(children, "pool/w2/converge")).toContain("pool/w1/converge");
  expect(Object.keys(children).filter((name) => name.includes("w3"))).toEqual([]);
});

it("shows every step, and each node's settings, in a first preview", async () => {
  const { children } = await deploy({ preview: true });
  expect(Object.keys(children).sort()).toEqual(Object.keys((await deploy()).children).sort());
  expect(children["cp/cp1/prepare"].inputs.environment.SETTINGS).toContain("# version: 1.37.3\n");
  expect(children["cp/cp1/prepare"].inputs.create).toBe("prepare");
});

// `pulumi up --plan` fails on a resource whose dependencies are not those of the preview.
it("gives every child the same dependencies in a preview as in the update", async () => {
  const dependencies = async (preview) => each((await deploy({ preview })).children, ({ after }) => after.toSorted());
  expect(await dependencies(true)).toEqual(await dependencies(false));
});

it("refuses an empty list of nodes only with deletionProtection", () => {
  const problems = (more) =>
    controlPlaneProblems({ version: "1.37.3", nodes: {}, ...more }).map(({ message }) => message);
  expect(problems({ deletionProtection: true })).toContainEqual(expect.stringContaining("deletionProtection refuses"));
  expect(problems({})).not.toContainEqual(expect.stringContaining("deletionProtection"));
});

it("warns once of a minor that is newer than it knows, and goes on", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  await deploy({ controlPlane: { version: `1.${NEWEST_MINOR}.0` } });
  expect(warn.mock.calls).toEqual([]);
  const version = `1.${NEWEST_MINOR + 1}.0`;
  const { children } = await deploy({ controlPlane: { version } });
  expect(warn.mock.calls).toEqual([
    [expect.stringContaining(`Kubernetes ${version} is newer than this package knows`)],
  ]);
  expect(children).toHaveProperty(["pool/settle"]);
  warn.mockRestore();
});

// The runbook "After a leak", under load, with a run killed in each phase.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, containersOn, deploy, etcdMembers, readiness, webServer } from "./harness/cluster";
import { planLines } from "./harness/forecast";
import { startLab } from "./harness/lab";
import { ASK_API, ASK_WEB, DATA, startProbe } from "./harness/probe";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";
import { certificatesIn, keysOfMember, keysOfSecrets, loginOf, statusOf } from "./keys/probes";

const MEMBERS = ["cp1", "cp2", "cp3"];
const EVERY_KEY = { encryptionKey: "leak", serviceAccountKey: "leak", certificateAuthority: "leak" };

function planeProgram({ k8s, cluster }, spec) {
  const made = cluster(spec);
  const app = new k8s.core.v1.ConfigMap("app", { data: { word: "precious" } }, { provider: made.plane.provider });
  return { ...made, outputs: { appUid: app.metadata.uid } };
}

function poolProgram({ pulumi, kubeadm, lab }, args) {
  const cluster = new pulumi.StackReference("organization/lab/test").requireOutput("cluster");
  return { pools: { remote: new kubeadm.WorkerPool("remote", { ...lab.site, cluster, ...args }) } };
}

const secret = (name, more = {}) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name },
  stringData: { word: "precious" },
  ...more,
});
const TOKEN_SECRET = secret("robot", {
  type: "kubernetes.io/service-account-token",
  metadata: { name: "robot", annotations: { "kubernetes.io/service-account.name": "default" } },
});

describe("every key of three members and two pools, one of them in another stack", { timeout: 30 * 60_000 }, () => {
  let lab, stack, remote, before, oldLogins, probed, backup;
  const write = (rotate, more = {}) =>
    stack.write(
      {
        controlPlane: { nodes: lab.nodes(...MEMBERS), metricsServer: true, rotate, ...more },
        pools: { general: { nodes: lab.nodes("w1"), ...more } },
      },
      planeProgram,
    );
  const askApi = (member, login) => statusOf(lab, `https://${lab.hosts[member]}:6443/api`, ...login);
  const answersTo = (logins) => Promise.all(MEMBERS.flatMap((member) => logins.map((login) => askApi(member, login))));
  const askKubelet = (node, login) => statusOf(lab, `https://${lab.hosts[node]}:10250/healthz`, ...login);
  const robotLogin = async () => ["-H", `Authorization: Bearer ${atob((await stack.get("secret/robot")).data.token)}`];

  async function expectAllWorks() {
    expect(await readiness(stack)).toEqual(allReady(...MEMBERS, "w1", "w2"));
    expect(await etcdMembers(lab, "cp2")).toEqual(MEMBERS);
    expect(atob((await stack.get("secret/s-119")).data.word)).toBe("precious");
    expect(await stack.kubectl("exec", "daemonset/probe", "--", "echo", "reached")).toBe("reached");
    await eventually(120, async () => expect(await stack.kubectl("top", "nodes")).not.toContain("unknown"));
    expect(stack.outputs.appUid).toBe(before.appUid);
    expect(stack.outputs.cluster.id).toBe(before.cluster.id);
  }

  beforeAll(async () => {
    lab = await startLab("rotation", [...MEMBERS, "w1", "w2"], ["provider", "add-ons"]);
    [stack, remote] = [await createStack(lab), await createStack(lab, "remote")];
    await write(undefined).up();
    await remote.write({ nodes: lab.nodes("w2") }, poolProgram).up();
    before = stack.outputs;
    // More than one page of etcd's.
    const secrets = Array.from({ length: 120 }, (_, index) => secret(`s-${index}`, { immutable: index === 0 }));
    await deploy(stack, DATA, TOKEN_SECRET, ...secrets, ...webServer("web", 2));
    const token = await stack.kubectl("create", "token", "default", "--duration=24h");
    oldLogins = [loginOf(lab, "old", before.kubeconfig), ["-H", `Authorization: Bearer ${token}`], await robotLogin()];
    backup = await stack.command("backup");
    probed = await startProbe(stack, "w1", 0.5, { api: ASK_API, web: ASK_WEB });
  });
  afterAll(() => lab?.down());

  test("are named in the plan", async () => {
    const plan = planLines(await write(EVERY_KEY).pulumi("preview")).join("\n");
    expect(plan).toMatch(/restart .*etcd.*sign with new keys.*encrypt every Secret/s);
  });

  test("are not replaced and distrusted in one run", async () => {
    const running = await containersOn(lab, MEMBERS);
    expect(await write({ ...EVERY_KEY, distrustOld: "leak" }).fails()).toContain("Put it back for this run");
    expect(await containersOn(lab, MEMBERS)).toEqual(running);
  });

  test("are replaced after a backup, by runs that are killed in each phase", async () => {
    await write(EVERY_KEY).killAt(/cp2: restarting etcd/);
    expect(await lab.ssh("cp1", "ls /var/lib/pulumi-kubeadm/backups")).toContain("before-rotation");
    await stack.killAt(/cp2: switching to the new keys[\s\S]*cp2: restarting/);
    await lab.stop("cp2");
    await lab.start("cp2");
    expect((await stack.cli("status")).stdout).toContain("A change of the cluster's keys has not finished");
    await stack.killAt(/encrypting \d+ Secrets/);
    await stack.killAt(/w1: following the cluster/);
    expect(await stack.up()).not.toMatch(/ replaced \(/);
    expect(stack.printed()).toMatch(/Restart these pods before that: default\/probe-/);
    await expectAllWorks();
  });

  test("stay trusted beside the new ones", async () => {
    const [fresh, old, ...more] = certificatesIn(stack.outputs.cluster.caCertificate);
    expect([fresh === old, old, more]).toEqual([false, before.cluster.caCertificate, []]);
    expect(new Set(await answersTo(oldLogins))).toEqual(new Set(["200"]));
    const [newKey, oldKey] = await keysOfMember(lab, "cp3");
    expect([oldKey, await keysOfSecrets(lab, "cp1")]).toEqual(["key1", [newKey]]);
    expect(await stack.command("status")).toContain("Keys that were replaced are still trusted");
    expect(await stack.plan()).toEqual([]);
  });

  test("are not distrusted while the other stack's node depends on them", async () => {
    const printed = await write({ ...EVERY_KEY, distrustOld: "leak" }).fails();
    expect(printed).toContain('- w2: run pulumi up on "lab/remote/remote"');
    expect(await askApi("cp1", oldLogins[0])).toBe("200");
    expect(await remote.up()).toContain("w2: following the cluster");
  });

  test("are then distrusted, by a run that is killed and its successor", async () => {
    await stack.killAt(/cp2: dropping the old keys[\s\S]*cp2: restarting/);
    expect(await stack.up()).toMatch(/Restart these pods now: default\/probe-/);
    await remote.up();
    await expectAllWorks();
    expect(new Set(await answersTo(oldLogins))).toEqual(new Set(["401"]));
    const newLogins = [loginOf(lab, "new", stack.outputs.kubeconfig), await robotLogin()];
    expect(new Set(await answersTo(newLogins))).toEqual(new Set(["200"]));
    for (const node of ["cp1", "w1", "w2"]) {
      expect([await askKubelet(node, oldLogins[0]), await askKubelet(node, newLogins[0])]).toEqual(["401", "200"]);
    }
    expect(await keysOfMember(lab, "cp2")).toEqual(await keysOfSecrets(lab, "cp1"));
    const { data } = await stack.get("-n", "kube-system", "configmap/extension-apiserver-authentication");
    expect(data["client-ca-file"]).toBe(stack.outputs.cluster.caCertificate);
    expect(certificatesIn(data["requestheader-client-ca-file"])).toHaveLength(1);
    expect(await stack.command("status")).toMatch(/\n\nNo problems\.$/);
  });

  test("cost no request to the Service", async () => {
    const [web] = [await probed("web"), await probed("api")];
    expect(web.asked).toBeGreaterThan(300);
    expect(web.failed).toBe(0);
  });

  test("do not come back with a backup from before", async () => {
    const { kubeconfig } = stack.outputs;
    await stack.command("restore", backup, "--yes");
    await write({ ...EVERY_KEY, distrustOld: "leak" }, { reconcile: "restored" }).up();
    await eventually(120, async () => expect(await readiness(stack)).toEqual(allReady(...MEMBERS, "w1", "w2")));
    expect(atob((await stack.get("secret/s-119")).data.word)).toBe("precious");
    expect(new Set(await answersTo(oldLogins))).toEqual(new Set(["401"]));
    expect(new Set(await answersTo([loginOf(lab, "new", kubeconfig), await robotLogin()]))).toEqual(new Set(["200"]));
    expect(await keysOfMember(lab, "cp2")).toEqual(await keysOfSecrets(lab, "cp1"));
    expect(await keysOfMember(lab, "cp2")).not.toContain("key1");
  });
});

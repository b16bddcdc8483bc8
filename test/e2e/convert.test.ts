// A cluster from plain `kubeadm init` is adopted, moved off its one machine's address, grown, and loses that machine.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { byHand, KUBECTL } from "./by-hand/cluster";
import { allReady, containersOn, deploy, etcdMembers, expectWebFrom, readiness, webServer } from "./harness/cluster";
import { planLines, upAsPlanned } from "./harness/forecast";
import { startLab } from "./harness/lab";
import { ASK_WEB, startProbe } from "./harness/probe";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";
import {
  BALANCER,
  endpointsInCluster,
  endpointsInUse,
  endpointsOn,
  LOOPBACK,
  poolProgram,
  startBalancer,
} from "./moves/site";

const FOUND = ["cp1", "w1", "w2"];
const LAST = ["cp2", "cp3", "w1", "w2"];

describe("a cluster that was made by hand on one machine's address", { timeout: 20 * 60_000 }, () => {
  let lab, stack, remote, controlPlane, general, first, probed, webPods, stopBalancer;
  const write = (controlPlaneEndpoint, more = {}) =>
    stack.write({ controlPlane: { ...controlPlane, controlPlaneEndpoint, ...more }, pools: { general } });
  const runningWebPods = async () =>
    (await containersOn(lab, ["w1", "w2"])).flat().filter((name) => name.startsWith("main "));
  const proxies = (machines) =>
    Promise.all(machines.map((name) => lab.ssh(name, "pgrep -x haproxy >/dev/null && echo runs || echo none")));

  /** Only a kube-proxy that reaches the API learns of a new Service. */
  async function expectNewServiceWorks(name) {
    await stack.kubectl("expose", "deployment/web", "--port=80", `--name=${name}`);
    const { clusterIP } = (await stack.get(`service/${name}`)).spec;
    for (const node of ["w1", "w2"])
      expect(await eventually(60, () => lab.ssh(node, `curl -fsS -m3 ${clusterIP}`))).toMatch(/^web-/);
  }

  beforeAll(async () => {
    lab = await startLab("convert", [...FOUND, "cp2", "cp3"]);
    first = `${lab.hosts.cp1}:6443`;
    const hand = byHand(lab, (machine, input) => lab.ssh(machine, "bash", { input }));
    await Promise.all(FOUND.map(hand.prepare));
    const { join } = await hand.init("cp1");
    await Promise.all(["w1", "w2"].map((machine) => hand.join(machine, join)));
    await eventually(240, () => lab.ssh("cp1", `${KUBECTL} wait -A --all --for=condition=Ready pods`));
    // As upstream's manifest has it.
    await lab.ssh(
      "cp1",
      `${KUBECTL} -n kube-system set env daemonset/kube-flannel -c flannel KUBERNETES_SERVICE_HOST- KUBERNETES_SERVICE_PORT-
       ${KUBECTL} -n kube-system rollout status daemonset/kube-flannel`,
    );
    [stack, remote] = [await createStack(lab), await createStack(lab, "remote")];
  });
  afterAll(() => lab?.down());

  test("is imported, and adopted with no difference found and one worker in another stack", async () => {
    const login = ["--user", lab.site.ssh.user, "--identity", `${lab.folder}/id`];
    const imported = JSON.parse(
      await stack.command("import", "--from", lab.hosts.cp1, ...login, "--out", "imported", "--json"),
    );
    expect(imported).toMatchObject({
      verdict: "adopt",
      todo: [],
      controlPlane: { args: { controlPlaneEndpoint: first } },
    });
    const [{ ssh: _, ...plane }, { ssh: __, nodes, ...pool }] = [imported.controlPlane.args, imported.pools[0].args];
    [controlPlane, general] = [
      { clusterName: imported.controlPlane.name, ...plane },
      { ...pool, nodes: { w1: nodes.w1 } },
    ];
    const running = await containersOn(lab, FOUND);
    await write(first).up();
    await remote.write({ ...pool, nodes: { w2: nodes.w2 } }, poolProgram).up();
    expect(await containersOn(lab, FOUND)).toEqual(running);
    await deploy(stack, ...webServer("web", 2));
    probed = await startProbe(stack, "w1", 0.5, { web: ASK_WEB });
    webPods = await runningWebPods();
    expect(await endpointsInUse(lab, stack, FOUND)).toEqual([first]);
  });

  test("is not moved to an address that does not lead to it", async () => {
    const running = await containersOn(lab, FOUND);
    expect(await write("10.77.0.1:443").fails()).toContain("10.77.0.1:443 does not lead to this cluster's API servers");
    expect([await containersOn(lab, FOUND), await endpointsInUse(lab, stack, FOUND)]).toEqual([running, [first]]);
  });

  test("goes back when a move is cut off and the edit undone", async () => {
    await write(undefined).killAt(/w1: restarting kubelet[\s\S]*w1: waiting up to \d+ s for the node|general\/settle/);
    expect(await endpointsOn(lab, FOUND)).toEqual({ cp1: LOOPBACK, w1: LOOPBACK, w2: first });
    expect(await write(first).up()).toContain(`the cluster's endpoint is now ${first}`);
    expect(await endpointsInUse(lab, stack, FOUND)).toEqual([first]);
    await eventually(150, async () => expect(await proxies(FOUND)).toEqual(["none", "none", "none"]));
  });

  test("moves to the loopback proxy and grows in one edit, with its daemons where the other stack needs them", async () => {
    Object.assign(controlPlane.nodes, lab.nodes("cp2", "cp3"));
    const plan = planLines(await write(undefined).pulumi("preview")).join("\n");
    expect(plan).toMatch(/new certificate.*reach the API at the new endpoint.*point kube-proxy/s);
    const { printed } = await upAsPlanned(stack);
    expect(printed).toContain(`so keep ${first} working. w2 follows with pulumi up on "lab/remote/remote".`);
    expect(await endpointsInCluster(stack)).toEqual({
      kubeadm: LOOPBACK,
      "cluster-info": LOOPBACK,
      "kube-proxy": first,
    });
    expect((await stack.cli("status")).stdout).toContain(`The cluster's endpoint is still moving to ${LOOPBACK}`);
    await expectNewServiceWorks("midway");
  });

  test("gives up the old address in the run that moves the last node", async () => {
    expect((await upAsPlanned(remote)).printed).toContain(`uses ${first} any more`);
    expect(await endpointsInUse(lab, stack, ["cp1", ...LAST])).toEqual([LOOPBACK]);
    expect(await stack.command("status")).toMatch(/No problems\.$/);
    expect([await stack.plan(), await remote.plan()]).toEqual([[], ["read organization/lab/test"]]);
  });

  test("has three members, with no request lost and no pod restarted so far", async () => {
    expect(await etcdMembers(lab, "cp2")).toEqual(["cp1", "cp2", "cp3"]);
    const { asked, failed } = await probed("web");
    expect([asked > 300, failed, await runningWebPods()]).toEqual([true, 0, webPods]);
    // A kubeconfig from before still fits a new member behind the old address.
    expect(
      await lab.ssh("cp2", `openssl x509 -in /etc/kubernetes/pki/apiserver.crt -noout -checkip ${lab.hosts.cp1}`),
    ).toContain("does match");
  });

  test("loses its first machine for good", async () => {
    await lab.stop("cp1");
    delete controlPlane.nodes.cp1;
    await write(undefined).up();
    await remote.up();
    expect([await readiness(stack), await etcdMembers(lab, "cp2")]).toEqual([allReady(...LAST), ["cp2", "cp3"]]);
    await expectNewServiceWorks("afterwards");
    await expectWebFrom(stack, "w2");
    expect(await runningWebPods()).toEqual(webPods);
  });

  test("moves to a load balancer, and takes the proxies away only when nothing uses them", async () => {
    stopBalancer = await startBalancer(lab, ["cp2", "cp3"]);
    await upAsPlanned(write(BALANCER));
    expect(stack.outputs.kubeconfig).toContain(`https://${BALANCER}`);
    await expectNewServiceWorks("balanced");
    expect(await proxies(LAST)).toEqual(LAST.map(() => "runs"));
    await remote.up();
    expect(await endpointsInUse(lab, stack, LAST)).toEqual([BALANCER]);
    await eventually(180, async () => expect(await proxies(LAST)).toEqual(LAST.map(() => "none")));
    expect(
      await lab.ssh(
        "w1",
        "ls -d /etc/pulumi-kubeadm/proxy /opt/pulumi-kubeadm/proxy-* /etc/systemd/system/*proxy* 2>/dev/null; true",
      ),
    ).toBe("");
    expect(await stack.command("status")).toMatch(/No problems\.$/);
  });

  test("is saved by a move when its load balancer is lost", async () => {
    stopBalancer();
    await write(undefined).up();
    await remote.up();
    expect([await endpointsInUse(lab, stack, LAST), await readiness(stack)]).toEqual([[LOOPBACK], allReady(...LAST)]);
    await expectNewServiceWorks("saved");
  });
});

import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, deploy, etcdMembers, kubeletVersions, readiness } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { DATA } from "./harness/probe";
import { eventually } from "./harness/process";
import { whenOn } from "./harness/running-up";
import { createStack } from "./harness/stack";

const MEMBERS = ["cp1", "cp2", "cp3"];
const MANIFESTS = "/etc/kubernetes/manifests";
const IS_STOPPED_FOR_KUBELET = `test -s /var/lib/pulumi-kubeadm/pending/kubelet-upgrade && ! test -e ${MANIFESTS}/etcd.yaml`;

describe("an upgrade that is cut off while a member's control plane is stopped for its new kubelet", () => {
  let lab, stack, older, newer;
  const write = (version) => stack.write({ controlPlane: { version, nodes: lab.nodes(...MEMBERS) } });

  async function upgradeUntil(machine, condition) {
    const run = write(newer).begin();
    expect(await run.reaches(whenOn(lab, machine, condition)), run.printed()).toBe(true);
    return run;
  }

  beforeAll(async () => {
    lab = await startLab("newkubelet", MEMBERS, ["newer"]);
    [older, newer] = lab.versions;
    stack = await createStack(lab);
    await write(older).up();
    await deploy(stack, DATA);
  });
  afterAll(() => lab?.down());

  test("leaves the first member without its pods after a power cut, while the others serve", async () => {
    const run = await upgradeUntil("cp1", `${IS_STOPPED_FOR_KUBELET} && sync ${MANIFESTS}`);
    await lab.stop("cp1");
    await run.kill();
    await lab.start("cp1");
    expect(await lab.ssh("cp1", `ls ${MANIFESTS}`)).not.toMatch(/etcd|kube-apiserver/);
    expect(await etcdMembers(lab, "cp2")).toEqual(MEMBERS);
  });

  test("brings that member back before it stops the next, which is killed with no kubelet running", async () => {
    const run = await upgradeUntil("cp2", IS_STOPPED_FOR_KUBELET);
    await lab.ssh("cp2", "systemctl kill -s KILL ssh; systemctl restart ssh; systemctl stop kubelet");
    await run.kill();
    expect(await kubeletVersions(stack)).toMatchObject({ cp1: newer, cp3: older });
    expect(await lab.ssh("cp2", `ls ${MANIFESTS}`)).not.toMatch(/kube-apiserver/);
  });

  test("is finished by the next run", async () => {
    await stack.up();
    expect(await kubeletVersions(stack)).toEqual({ cp1: newer, cp2: newer, cp3: newer });
    expect(await readiness(stack)).toEqual(allReady(...MEMBERS));
    expect(await etcdMembers(lab, "cp2")).toEqual(MEMBERS);
    expect((await stack.get("configmap/data")).data).toEqual(DATA.data);
    await eventually(90, async () => expect(await stack.cli("status")).toMatchObject({ status: 0 }));
  });
});

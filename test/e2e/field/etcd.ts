// etcd's size: what `status` shows, the timer, and the command that cures a full one.
import { expect, test } from "vitest";
import { etcdctl, etcdMembers } from "../harness/cluster";
import { eventually } from "../harness/process";
import type { Site } from "./site";

const MIB = 2 ** 20;
const MEMBERS = ["cp1", "cp2", "cp3"];

export function etcdCare(site: Site) {
  const sizes = async () =>
    JSON.parse((await site.stack.cli("status", "--json")).stdout).machines.map(({ etcdSize }) => etcdSize);

  /** Each write is most of a MiB, and makes the one before it an old revision. */
  async function rewrite(times) {
    await site.lab.ssh("cp1", "head -c 700000 /dev/urandom | base64 >/root/value");
    for (let count = 0; count < times; count++) await etcdctl(site.lab, "cp1", "put /filler </root/value");
  }

  test("shows etcd's size against its quota", async () => {
    await site
      .edit({ controlPlane: { etcd: { extraArgs: [{ name: "quota-backend-bytes", value: `${48 * MIB}` }] } } })
      .up();
    expect((await site.stack.cli("status")).stdout).toMatch(/ETCD SIZE.*\n.* \d+ MiB \/ 48 MiB /);
  });

  test("cures a full etcd with one command", async () => {
    const { stack } = site;
    await expect(rewrite(100)).rejects.toThrow("database space exceeded");
    expect((await stack.cli("status")).stdout).toMatch(/etcd has the alarm NOSPACE.*pulumi-kubeadm defragment/);
    const { status, stdout, output } = await stack.cli("defragment");
    expect(status, output).toBe(0);
    expect(stdout).toMatch(/^(cp\d: from \d\d MiB to \d MiB\n){3}$/);
    await stack.kubectl("create", "configmap", "writable");
    await site.expectClean();
  });

  test("defragments on its timer only when that is worth it, and one member at a time", async () => {
    const { lab } = site;
    const fire = () =>
      Promise.all(MEMBERS.map((member) => lab.ssh(member, "systemctl start pulumi-kubeadm-defragment.service")));
    const moments = (member, text) =>
      lab.ssh(
        member,
        `crictl logs $(crictl ps -q --name '^etcd$') 2>&1 | sed -nE 's/.*"ts":"([^"]*)".*"msg":"${text}".*/\\1/p'`,
      );
    const begun = () => Promise.all(MEMBERS.map((member) => moments(member, "defragmenting")));
    const before = await begun();
    await fire();
    expect(await begun()).toEqual(before);

    await rewrite(38);
    const [{ Status }] = JSON.parse(await etcdctl(lab, "cp1", "endpoint status -w json"));
    await etcdctl(lab, "cp1", `compaction --physical ${Status.header.revision}`);
    await eventually(60, async () => {
      for (const { bytes, bytesInUse } of await sizes()) expect(bytes - bytesInUse).toBeGreaterThan(25 * MIB);
    });
    await fire();
    for (const { bytes } of await sizes()) expect(bytes).toBeLessThan(15 * MIB);
    const last = async (member, text) => (await moments(member, text)).split("\n").at(-1);
    const spans = await Promise.all(
      MEMBERS.map(async (member) => [
        await last(member, "defragmenting"),
        await last(member, "finished defragmenting directory"),
      ]),
    );
    const inTurn = spans.sort().flat();
    expect(inTurn).toEqual(inTurn.toSorted());
    expect(await etcdMembers(lab, "cp1")).toEqual(MEMBERS);
    await site.expectClean();
  });
}

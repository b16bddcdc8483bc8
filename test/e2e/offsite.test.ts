// Backups in a bucket, their proof, and the way back when every member is lost. The machines get rclone and age from apt.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { generateX25519Identity } from "age-encryption";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, containersOn, deploy, etcdMembers, pod, readiness, traces } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { eventually } from "./harness/process";
import { createStack } from "./harness/stack";
import { startS3Server } from "./keys/s3-server";

const MEMBERS = ["cp1", "cp2"];
const BACKUPS = "/var/lib/pulumi-kubeadm/backups";

describe("a cluster that sends its backups to a bucket", { timeout: 20 * 60_000 }, () => {
  let lab, stack, store, ageKey, controlPlane, general, folder;
  const write = (s3 = {}) => {
    const etcdBackup = {
      schedule: "yearly",
      proofSchedule: "yearly",
      ageKey,
      s3: { ...store.settings, keep: 2, ...s3 },
    };
    return stack.write({ controlPlane: { ...controlPlane, etcdBackup }, pools: { general } });
  };
  const runTimer = (member, name) =>
    lab.ssh(
      member,
      `systemctl start pulumi-kubeadm-${name} || { cat /var/lib/pulumi-kubeadm/logs/${name}.log; journalctl -u pulumi-kubeadm-${name} -n 30; false; }`,
    );
  const sentBy = async (member) => (await store.keys()).filter((key) => key.startsWith(`${folder}/${member}/2`));
  const statusOf = async (member) =>
    JSON.parse((await stack.cli("status", "--json")).stdout).machines.find(({ name }) => name === member);

  beforeAll(async () => {
    lab = await startLab("offsite", [...MEMBERS.map((name) => `${name}:sparse`), "w1:sparse"], ["s3"]);
    [stack, store] = [await createStack(lab), await startS3Server(lab, "backups")];
    ageKey = `# created by a test\r\n${await generateX25519Identity()}\r\n`;
    controlPlane = { nodes: lab.nodes(...MEMBERS) };
    general = { nodes: lab.nodes("w1") };
  });
  afterAll(() => lab?.down());

  test("is not made with a key that the bucket refuses", async () => {
    expect(await write({ secretAccessKey: "wrong" }).fails()).toMatch(
      /\[Bucket\] a file cannot be put in backups\/pulumi-kubeadm.*SignatureDoesNotMatch/,
    );
    await write().up();
    folder = `pulumi-kubeadm/${stack.outputs.cluster.id}`;
    await stack.kubectl("create", "secret", "generic", "login", "--from-literal=word=precious");
    await deploy(stack, pod("survivor"));
  });

  test("sends each so that age alone opens it, and the machines cannot", async () => {
    await runTimer("cp1", "backup");
    const [key] = await sentBy("cp1");
    const copy = join(lab.folder, "copy.age");
    await store.ask(`/${key}`, "-o", copy);
    const identity = ageKey.split("\r\n")[1];
    expect(await lab.ssh("cp1", "grep -rlF -f - /var/lib/pulumi-kubeadm /etc || true", { input: identity })).toBe("");
    await lab.ssh("cp2", "cat >/run/identity", { input: identity });
    const opened = await lab.ssh("cp2", "age -d -i /run/identity | sha256sum; rm /run/identity", {
      input: readFileSync(copy),
    });
    expect(opened).toBe(await lab.ssh("cp1", `cat ${BACKUPS}/*-scheduled.tar.gz | sha256sum`));
    const shown = stack.printed() + (await stack.exportState());
    for (const secret of [identity, store.settings.secretAccessKey]) expect(shown).not.toContain(secret);
  });

  test("prunes only each node's own, and none while the new one has not arrived", async () => {
    const others = [`${folder}/cp1/mine.txt`, "pulumi-kubeadm/other/cp1/20200101T000000Z-scheduled.tar.gz.age"];
    for (const key of others) await store.ask(`/${key}`, "-X", "PUT");
    await runTimer("cp2", "backup");
    const [oldest] = await sentBy("cp1");
    for (const _ of [1, 2]) await runTimer("cp1", "backup");
    const kept = await store.keys();
    expect([(await sentBy("cp1")).length, (await sentBy("cp2")).length]).toEqual([2, 1]);
    expect(kept).toEqual(expect.arrayContaining(others));
    expect(kept).not.toContain(oldest);

    const rule = "OUTPUT -p tcp --dport 8333 -j REJECT";
    await lab.ssh("cp1", `iptables -I ${rule}`);
    await expect(runTimer("cp1", "backup")).rejects.toThrow("did not arrive whole");
    expect((await statusOf("cp1")).problems.join()).toMatch(/pulumi-kubeadm-backup failed.*cannot list its backups/);
    await lab.ssh("cp1", `iptables -D ${rule}`);
    expect(await store.keys()).toEqual(kept);
    await runTimer("cp1", "backup");
  });

  test("proves its newest backup with nothing disturbed, and says when one cannot be decrypted", async () => {
    const running = await containersOn(lab, MEMBERS);
    await runTimer("cp1", "prove");
    const { provedBackupAgeSeconds, bucketBackupAgeSeconds, problems } = await statusOf("cp1");
    expect([provedBackupAgeSeconds < 600, bucketBackupAgeSeconds < 600, problems]).toEqual([true, true, []]);
    expect(await stack.command("status")).toMatch(/BACKUP +PROVED +BUCKET/);

    const wrongKey = `sed -i -E 's|secret: "[^"]+"|secret: "${btoa("x".repeat(32))}"|' pki/encryption.yaml`;
    await lab.ssh(
      "cp2",
      `cd $(mktemp -d) && f=$(ls ${BACKUPS}/*-scheduled.tar.gz) && tar -xzf $f && ${wrongKey} && tar -czf $f *`,
    );
    await expect(runTimer("cp2", "prove")).rejects.toThrow("is not proved");
    expect(await statusOf("cp2")).toMatchObject({ problems: [expect.stringContaining("pulumi-kubeadm-prove failed")] });
    expect((await statusOf("cp2")).provedBackupAgeSeconds).toBeUndefined();
    expect(await containersOn(lab, MEMBERS)).toEqual(running);
    expect(await lab.ssh("cp2", `pgrep -x exe; ls -A ${BACKUPS} | grep '^[.]'; ip netns | grep proof; true`)).toBe("");
  });

  test("encrypts a backup that is taken by hand", async () => {
    const file = await stack.command("backup", "--encrypt");
    expect([file.endsWith(".tar.gz.age"), readFileSync(file, "latin1").slice(0, 21)]).toEqual([
      true,
      "age-encryption.org/v1",
    ]);
    expect((await stack.cli("restore", file)).output).toMatch(/The cluster goes back to.*no terminal to ask on/s);
  });

  test("comes back from the bucket and the stack alone, when every member has been reimaged", async () => {
    const running = await containersOn(lab, ["w1"]);
    await Promise.all(MEMBERS.map(lab.reimage));
    expect((await stack.cli("status")).stdout).toContain("it has another host key than the pinned one");
    const { backups } = JSON.parse(await stack.command("restore", "--list", "--json"));
    expect(backups.map(({ name }) => name.split("/")[0])).toEqual(["cp1", "cp1", "cp2"]);
    const { status, output } = await stack.cli("restore", "--from-bucket", "latest", "--yes");
    expect({ status, output }).toEqual({
      status: 0,
      output: expect.stringMatching(/cp2 \(\S+\) has a new host key, SHA256:/),
    });
    expect(await stack.exportState()).not.toContain("plaintext");
    controlPlane.reconcile = general.reconcile = "restored";
    await write().up();
    expect(atob((await stack.get("secret/login")).data.word)).toBe("precious");
    expect(await etcdMembers(lab, "cp2")).toEqual(MEMBERS);
    await eventually(120, async () => expect(await readiness(stack)).toEqual(allReady(...MEMBERS, "w1")));
    const survivor = ([containers]) => containers.filter((name) => name.startsWith("main "));
    expect(survivor(await containersOn(lab, ["w1"]))).toEqual(survivor(running));
    await runTimer("cp2", "backup");
  });

  const changeHostKey = (machine, key = "/etc/ssh/ssh_host_ed25519_key") =>
    lab.ssh(machine, `rm ${key}*; ssh-keygen -q -t ed25519 -N '' -f ${key}; systemctl restart ssh`);

  test("stops at a worker whose host key has changed, until it has a new id", async () => {
    await changeHostKey("w1");
    general.labels = { edited: "yes" };
    expect(await write().fails()).toMatch(/w1 \(\S+\): it has another host key .* give the node a new id/);
    general.nodes.w1.id = "new key";
    expect(await write().up()).not.toMatch(/w1: (joining|draining)/);
  });

  test("does not wipe a worker whose host key has changed", async () => {
    await changeHostKey("w1");
    expect(await stack.fails(["destroy", "--yes", "--skip-preview"])).toMatch(
      /w1 \(\S+\) was not wiped: it has another host key/,
    );
    expect(await traces(lab, "w1")).toContain("/etc/kubernetes");
  });
});

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { checkArchive } from "../../../lib/cli/archive";
import { etcdProblems, healthOf } from "../../../lib/cli/health";
import { LOOK, STATUS } from "../../../lib/cli/programs";
import { planRestore } from "../../../lib/cli/restore";
import { controlPlaneOf } from "../../../lib/cli/stack";
import { readAnswer } from "../../../lib/cluster/shell/answer";

// `status` and `restore` ask for different fields, and every answer has a state.
const FIELDS = { ...STATUS.answer, ...LOOK.answer };
const says = (...lines) => ({ kind: "done", report: readAnswer(FIELDS, ["state=member", ...lines].join("\n")) });
const DAY = 86_400;

describe("an archive", () => {
  const folder = mkdtempSync(join(tmpdir(), "archives-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const WHOLE = {
    format: "1\n",
    cluster: "abc\n",
    version: "1.36.8\n",
    "snapshot.db": "x",
    "pki/ca.crt": "",
    "pki/ca.key": "",
    "pki/sa.key": "",
  };

  function pack(files) {
    const cwd = mkdtempSync(join(folder, "-a: b"));
    mkdirSync(join(cwd, "pki"));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    execFileSync("tar", ["-czf", "backup.tar.gz", ...Object.keys(files)], { cwd });
    return join(cwd, "backup.tar.gz");
  }

  test("that is whole names its cluster and version, whatever its path", () => {
    expect(checkArchive(pack(WHOLE))).toEqual({ cluster: "abc", version: "1.36.8" });
  });

  test.each([1, 8, 100, 100_000])("is refused without its last %i bytes", (bytes) => {
    const path = pack(WHOLE);
    writeFileSync(path, readFileSync(path).subarray(0, -bytes));
    expect(() => checkArchive(path)).toThrow(/cut short|lacks format/);
  });

  test("is refused in a newer format, or without the CA's key", () => {
    expect(() => checkArchive(pack({ format: "2\n" }))).toThrow("Update pulumi-kubeadm");
    const { "pki/ca.key": _, ...rest } = WHOLE;
    expect(() => checkArchive(pack(rest))).toThrow("it lacks pki/ca.key");
  });
});

describe("a restore's plan", () => {
  const archive = { cluster: "abc", version: "1.36.8" };
  const member = says("state=member", "cluster=abc", "version=1.36.2");
  const away = { kind: "unreachable", reason: "it is unreachable" };
  const plan = (...answers) => {
    const machines = answers.map((answer, index) => ({ name: `cp${index + 1}`, host: "h", prepare: "input", answer }));
    const { seed, prepare, standDown, away } = planRestore(machines, archive);
    return {
      seed: seed.name,
      prepare,
      standDown: standDown.map(({ name }) => name),
      away: away.map(({ name }) => name),
    };
  };

  test("starts on a prepared machine, stands every former member down and names those that are away", () => {
    expect(plan(says("state=unprepared"), away, member, undefined, says("state=joining"), says("state=blank"))).toEqual(
      {
        seed: "cp3",
        prepare: false,
        standDown: ["cp3", "cp5"],
        away: ["cp2", "cp4"],
      },
    );
  });

  test("prepares a machine where all are reimaged", () => {
    expect(plan(away, says("state=unprepared"))).toEqual({ seed: "cp2", prepare: true, standDown: [], away: ["cp1"] });
  });

  test.each([
    [says("state=member", "cluster=other"), "a node of another cluster"],
    [says("state=member", "cluster=abc", "version=1.35.9"), "has the older 1.35.9"],
    [{ kind: "refused", reason: "it refused the login" }, "refused the login"],
  ])("is refused where one machine is in doubt (%#)", (answer, message) => {
    expect(() => plan(member, answer)).toThrow(message);
  });

  test("is refused with no machine in reach, or no one control plane", () => {
    expect(() => plan(away, undefined)).toThrow("run pulumi up, which prepares them");
    const two = ["a", "b"].map((name) => ({ name, role: "control-plane", clusterId: name, machines: [] }));
    expect(() => controlPlaneOf(two, {})).toThrow("--cluster: a, b");
    expect(controlPlaneOf(two, { cluster: "b" }).clusterId).toBe("b");
  });
});

describe("a machine's health", () => {
  const component = { name: "main", role: "control-plane", clusterId: "abc", machines: [{ name: "cp1", host: "h" }] };
  const health = (answer) => healthOf(component, component.machines[0], answer);
  const FINE = ["cluster=abc", "kubelet=1.36.8", "etcd=leader", `certificate=${200 * DAY} ${365 * DAY} /a.crt`];

  test("has no problem when all is well, or the machine is offline", () => {
    expect(health(says(...FINE, "ready=True", "backupAge=900", "backupAge=60"))).toMatchObject({
      problems: [],
      etcd: "leader",
      certificateDays: 200,
      backupAgeSeconds: 60,
    });
    expect(health(undefined).problems).toEqual([]);
  });

  test.each([
    [FINE, "no answer from the API"],
    [[...FINE, "ready=absent"], "has no Node for it"],
    [[...FINE, "ready=Unknown"], "not Ready"],
    [[...FINE, "ready=True", "unhealthy=etcd"], "etcd is not healthy"],
    [[...FINE, "ready=True", `certificate=${20 * DAY} ${365 * DAY} /b.crt`], "/b.crt expires in 20 days. To renew"],
    [[...FINE, "ready=True", `certificate=-1 ${3650 * DAY} /ca.crt`], "has expired. A CA"],
    [
      [...FINE, "ready=True", "alarm=NOSPACE"],
      "it is full, and takes no writes. Run npx pulumi-kubeadm defragment, or raise quota-backend-bytes",
    ],
    [[...FINE, "ready=True", "alarm=CORRUPT"], "etcd has the alarm CORRUPT. See etcdctl alarm list"],
    [[...FINE, "ready=True", "cordoned=yes"], "A run cordoned it and did not finish"],
    [["cluster=other"], "another cluster"],
    [["state=unprepared"], "not a member"],
  ])("names one problem (%#)", (lines, message) => {
    expect(health(says(...lines)).problems).toEqual([expect.stringContaining(message)]);
  });

  test("includes an etcd member that the program does not list", () => {
    expect(etcdProblems(component, [says("member=192.0.2.1")])).toEqual([]);
    expect(etcdProblems(component, [says("member=192.0.2.1", "member=192.0.2.2")])).toHaveLength(1);
  });
});

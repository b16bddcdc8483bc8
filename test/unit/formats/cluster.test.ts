// What version 0.1.0 left in the cluster's API.
import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { shell } from "../scripts/shell";
import { CONTROL_PLANE, fixture, fixturePath, jsonFixture, NONCES, POOL } from "./fixtures";

describe("a stored ledger", () => {
  const controlPlane = jsonFixture("ledger-control-plane.json");
  const pool = jsonFixture("ledger-worker.json");

  /** The lines that kubectl prints for ConfigMaps: name, key and value, in the order of the keys. */
  const rowsOf = (...ledgers) =>
    ledgers
      .flatMap(({ metadata, data }) =>
        Object.keys(data)
          .sort()
          .map((key) => `${metadata.name} ${key} ${data[key]}`),
      )
      .join("\n");
  const READ = 'ROLE=$1 OWNER=$2 ROWS=$3; kube() { echo "$ROWS"; }; read_ledgers';

  /** The arrays that `read_ledgers` fills for a component, as objects. */
  function read(role, owner, ...ledgers) {
    const print = `for array in LEDGER OWNED ENTRY OTHER_OWNER OTHER_NONCE; do
      declare -n values=$array
      for key in "\${!values[@]}"; do printf '%s\t%s\t%s\n' "$array" "$key" "\${values[$key]}"; done
    done`;
    const lines = shell("records/ledger").run(`${READ}; ${print}`, role, owner, rowsOf(...ledgers));
    const arrays = {};
    for (const [array, key, value] of lines.split("\n").map((line) => line.split("\t"))) {
      arrays[array] = { ...arrays[array], [key]: value };
    }
    return arrays;
  }

  const entryOf = ({ ENTRY }, node) =>
    ["nonce", "address", "taints", "token", "stamp", "provider"].map((field) => ENTRY[`${node}/${field}`]);

  it.each([
    ["control-plane", CONTROL_PLANE.owner, "pulumi-kubeadm-b6e3f73d9a5235b1"],
    ["worker", POOL.owner, "pulumi-kubeadm-60b798f6b0793759"],
  ])("of a %s component is looked for under the name that it has", (role, owner, name) => {
    expect(shell("records/ledger").run("ROLE=$1 OWNER=$2; ledger_name", role, owner)).toBe(name);
  });

  it("gives a control plane its members, add-ons and pod network", () => {
    const found = read("control-plane", CONTROL_PLANE.owner, controlPlane, pool);
    const taint = "node-role.kubernetes.io/control-plane=:NoSchedule";
    expect(found.LEDGER).toMatchObject({
      owner: CONTROL_PLANE.owner,
      role: "control-plane",
      claims: CONTROL_PLANE.claim,
      "add-ons": "kube-proxy:cb483a4c8196dd5d coredns:1d0ae01f0106d058",
      "pod-network": "flannel",
    });
    expect(Object.keys(found.OWNED).sort()).toEqual(["cp1", "cp2"]);
    expect(entryOf(found, "cp1")).toEqual([NONCES.cp1, "192.0.2.11", taint, "", "804af824c9c812c2", ""]);
    expect(entryOf(found, "cp2")).toEqual([NONCES.cp2, "192.0.2.12", taint, "", "4a687509148373eb", ""]);
  });

  it("gives a pool its workers and its claim", () => {
    const found = read("worker", POOL.owner, controlPlane, pool);
    const claims = `${POOL.claim}@${CONTROL_PLANE.claim}`;
    expect(found.LEDGER).toMatchObject({ owner: POOL.owner, role: "worker", claims });
    expect(Object.keys(found.OWNED).sort()).toEqual(["w1", "w2", "w4.example.com"]);
    expect(entryOf(found, "w1")).toEqual([
      NONCES.w1,
      "192.0.2.21",
      "gpu=yes:NoSchedule spot=:NoExecute",
      "4dd3f6",
      "3e8943c4a238d2bf",
      "aws:///eu-west-1a/i-0123",
    ]);
    expect(entryOf(found, "w4.example.com")).toEqual([NONCES.w4, "2001:db8::24", "", "44a71b", "2b00bd84c6586165", ""]);
  });

  it("of a run that stopped before settle still has its unspent token and its unlisted node", () => {
    const found = read("worker", POOL.owner, controlPlane, jsonFixture("ledger-worker-unsettled.json"));
    expect(entryOf(found, "w2")).toEqual([NONCES.w2, "192.0.2.32", expect.stringMatching(/^ ?$/), "+1810d7", "", ""]);
    expect(entryOf(found, "w3")).toEqual([NONCES.w3, "192.0.2.23", "", "c3db0a", "6b8cb1cc1043a085", ""]);
  });

  it("tells other components which names and machines are taken", () => {
    const found = read("worker", POOL.owner, controlPlane, pool);
    expect(found.OTHER_OWNER).toEqual({ cp1: CONTROL_PLANE.owner, cp2: CONTROL_PLANE.owner });
    expect(found.OTHER_NONCE).toEqual({ [NONCES.cp1]: "cp1", [NONCES.cp2]: "cp2" });
  });

  it("is refused in an unknown format", () => {
    const { folder, attempt } = shell("records/ledger");
    const newer = { ...pool, data: { ...pool.data, format: "99" } };
    expect(attempt(READ, "worker", POOL.owner, rowsOf(controlPlane, newer)).status).toBe(1);
    expect(readFileSync(join(folder, "work/failure"), "utf8")).toMatch(/format 99.*Update the package/);
  });
});

it("the administrator's stored certificate opens with the CA's key", () => {
  const sealed = jsonFixture("admin-secret.json").data["sealed-1"];
  const { run } = shell("certificates/admin");
  const { user } = parse(run('PKI=$1; base64 -d <<<"$2" | encrypt_with_ca_key -d', fixturePath("."), sealed)).users[0];
  const certificate = new X509Certificate(atob(user["client-certificate-data"]));
  expect(certificate.subject).toBe("CN=pulumi-kubeadm\nO=kubeadm:cluster-admins");
  expect(certificate.verify(new X509Certificate(fixture("ca.crt")).publicKey)).toBe(true);
  expect(certificate.checkPrivateKey(createPrivateKey(atob(user["client-key-data"])))).toBe(true);
});

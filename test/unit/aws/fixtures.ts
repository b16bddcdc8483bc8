import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { onTestFinished } from "vitest";

export const AMI = "ami-0123456789abcdef0";
export const machine = { instanceType: "m7i.large", ami: AMI, subnet: "a" };
export const pool = { namePrefix: "w", count: 3, instanceType: "m7i.large", ami: AMI, subnets: ["a", "b"] };

export const manifestText = (name, rest = "") =>
  `apiVersion: pulumi-kubeadm/v1\nkind: AwsMachine\nname: ${name}\ninstanceType: m7i.large\nami: ${AMI}\nsubnet: a\n${rest}`;

export function scratch() {
  const dir = mkdtempSync(join(tmpdir(), "aws-machines-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

// Words that YAML would take for something other than text.
const words = ["true", "no", "on", "null", "Null", "1.10", "0042", "0x1f", "1e3", "2024-01-02", "1_000"];
const pieces = [..." \n\r\t#:-'\"\\|>&*!~%a\u00e9\u00a0\u0085\u2028\ufeff\0", "\n  ", "---", "...", "<<", "\u{1f600}"];
const text = fc.oneof(
  fc.constantFrom(...words),
  fc.string({ unit: fc.constantFrom(...pieces) }),
  fc.string({ unit: "binary" }),
);
const word = fc.oneof(fc.constantFrom(...words), fc.stringMatching(/^[a-z0-9]([-a-z0-9_.]{0,6}[a-z0-9])?$/));
const key = fc.oneof(
  word,
  word.map((name) => `example.com/${name}`),
);
const value = fc.oneof(word, fc.constant(""));
const map = (keys, values) => fc.dictionary(keys, values, { maxKeys: 3, noNullPrototype: true });
const record = (fields, requiredKeys) => fc.record(fields, { requiredKeys, noNullPrototype: true });

export const anyManifest = record(
  {
    instanceType: fc.constantFrom("m7i.large", "u-6tb1.metal", "c7i-flex.2xlarge"),
    ami: fc.constantFrom(AMI, "ami-1e345678"),
    subnet: fc.constantFrom("a", "b", "1", "no"),
    rootVolumeGiB: fc.integer({ min: 1, max: 65536 }),
    publicIp: fc.boolean(),
    privateIp: fc.ipV4(),
    userData: text,
    tags: map(
      text.filter((tag) => tag !== ""),
      text,
    ),
    labels: map(key, value),
    taints: fc.array(record({ key, value, effect: fc.constantFrom("NoSchedule", "NoExecute") }, ["key", "effect"]), {
      maxLength: 2,
    }),
    offline: fc.boolean(),
  },
  ["instanceType", "ami", "subnet"],
);

export const anyMachines = fc
  .dictionary(fc.constantFrom("w-001", "w-002", "007", "null", "a.b", "constructor"), anyManifest, {
    minKeys: 1,
    maxKeys: 3,
    noNullPrototype: true,
  })
  .filter((machines) => {
    const addresses = Object.values(machines).flatMap((manifest) => manifest.privateIp ?? []);
    return new Set(addresses).size === addresses.length;
  });

import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { z } from "zod";
import { parseManifest } from "../../../lib/aws/manifests/document";
import { manifestFields } from "../../../lib/aws/manifests/rules";
import { anyManifest, machine } from "./fixtures";

const schema = JSON.parse(readFileSync("schemas/aws-machine.v1.json", "utf8"));
const validator = z.fromJSONSchema(schema);
const header = { apiVersion: "pulumi-kubeadm/v1", kind: "AwsMachine", name: "w1" };

function verdicts(fields) {
  const text = JSON.stringify({ ...header, ...machine, ...fields });
  return { schema: validator.safeParse(JSON.parse(text)).success, loader: parseManifest(text).findings.length === 0 };
}

it("describes exactly the loader's fields", () => {
  expect(Object.keys(schema.properties)).toEqual([...Object.keys(header), ...Object.keys(manifestFields)]);
});

it("accepts every manifest that the loader accepts", () => {
  const property = fc.property(anyManifest, (manifest) => {
    expect(verdicts(manifest)).toEqual({ schema: true, loader: true });
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

const texts = [
  ...["", " ", "a", "A", "a b", "-a", "a-", "a_b", "a.b", "a..b", "a/b", "A/b", "a/b/c", "/a", "a\n", "aws:x", "AWS:x"],
  ...["m7i.large", "ami-12345678", "ami-123456789", "10.0.0.1", "10.0.0.256", "10.0.0.01", "::1", "NoExecute"],
  ...[63, 64, 128, 129, 256, 257].map((length) => "a".repeat(length)),
  ...[253, 254].map((length) => `${"a".repeat(length - 250)}${".a".repeat(125)}/a`),
];
// The loader is kinder about types, as it takes "50" for 50 and 1.10 for "1.10". These values are typed as written.
const shapes = [undefined, null, [], {}, ["a"], { a: [] }];
const taint = { key: "a", effect: "NoSchedule" };
const cases = {
  ...Object.fromEntries(
    ["apiVersion", "kind", "name", "instanceType", "ami", "subnet", "privateIp"].map((f) => [f, texts]),
  ),
  rootVolumeGiB: [-1, 0, 1, 1.5, 65536, 65537, "big"],
  publicIp: [true, false, 1, "maybe"],
  offline: [true, false, 1, "maybe"],
  userData: ["", "a".repeat(16384), "a".repeat(16385)],
  tags: texts.flatMap((text) => [{ [text]: "a" }, { a: text }]),
  labels: texts.flatMap((text) => [{ [text]: "a" }, { a: text }]),
  taints: [...texts, undefined].flatMap((text) =>
    ["key", "value", "effect", "x"].map((f) => [{ ...taint, [f]: text }]),
  ),
  unknown: ["a"],
};

it.each(Object.entries(cases))("agrees with the loader on what %s may be", (field, values) => {
  const results = [...values, ...shapes].map((value) => ({ value, ...verdicts({ [field]: value }) }));
  expect(results.filter(({ schema, loader }) => schema !== loader)).toEqual([]);
  expect(results.some(({ loader }) => !loader)).toBe(true);
});

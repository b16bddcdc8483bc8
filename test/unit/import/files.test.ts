import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { wordsOf } from "../../../lib/cli/import/files/words";
import { quote } from "../../../lib/text/shell-quote";
import { pathText } from "../../../lib/validation/problems";
import { imported, importedText, leftKeys, SAMPLES, sample } from "./importing";

const SAVED = {
  "a byte order mark": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "CR alone": (text) => text.replaceAll("\n", "\r"),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "blanks at the ends of lines": (text) => text.replaceAll("\n", " \t\n"),
};

describe.each(SAMPLES)("%s", (name) => {
  it.each(Object.entries(SAVED))("gives the same project with %s", async (_, save) => {
    expect(await imported(name, { [name]: save(sample(name)) })).toEqual(await imported(name));
  });
});

function sectionsOf(value, path = []) {
  if (typeof value !== "object" || value === null) return [];
  const children = Object.entries(value).flatMap(([key, child]) =>
    sectionsOf(child, [...path, Array.isArray(value) ? Number(key) : key]),
  );
  return Array.isArray(value) ? children : [path, ...children];
}

it.each(SAMPLES.slice(0, 3))("carries over or lists a new key in any section of %s", async (name) => {
  const plain = () => JSON.parse(JSON.stringify(parse(sample(name), { merge: true })));
  const sections = sectionsOf(plain());
  expect(sections.length).toBeGreaterThan(10);
  for (const path of sections) {
    const document = plain();
    path.reduce((value, step) => value[step], document).novel = "novelty";
    const project = await imported(name, { [name]: stringify(document) });
    const key = pathText([...path, "novel"]);
    const isListed = leftKeys(project).some((left) => key.startsWith(left));
    const isCarried = JSON.stringify([project.controlPlane, project.pools, project.ingress]).includes("novelty");
    expect(isListed || isCarried, key).toBe(true);
  }
});

const laughs = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}]`).join("\n");

it.each([
  ["a tab", "nodes:\n\t- address: a", /file, line 2, is not valid YAML: it is indented with a tab/],
  ["an open quote", 'a: 1\npassword: "hidden-one', /line 2, is not valid YAML: a quote/],
  ["a password that starts with a star", "password: *hidden-one", /line 1, has an alias to no anchor/],
  ["a template", "nodes:\n{% for one in all %}\n  - a: 1", /line 2, .*part of a template/],
  ["nothing", "# Nothing yet.\n", /is empty/],
  ["another format", "kind: Cluster\nnodes: [{role: worker}]", /is none of the formats/],
  ["two clusters", `${sample("kubeone.yaml")}---\n${sample("k0sctl.yaml")}`, /describes 2 clusters/],
  ["a vault", "$ANSIBLE_VAULT;1.1;AES256\n6162", /ansible-vault decrypt/],
  ["an inventory of something else", "all: {hosts: {web: }}", /no host in Kubespray's group kube_control_plane/],
  ["a host outside hosts", "all: {hosts: {}, web: {ip: 1}}", /has "web" in the group "all"/],
  ["a variable without a value", "[kube_node]\nbox ansible_password hidden-one", /line 2, has a variable that is not/],
  ["an open quote in INI", "[kube_node]\n\nbox ansible_password='hidden-one", /line 3, has a quote that is not closed/],
  ["groups in a circle", "[etcd:children]\na\n[a:children]\netcd", /each other's children/],
  ["too many hosts", "[kube_node]\nn[1:999999999]", /limit of 5000 hosts/],
  [
    "too many groups",
    `[etcd]\n${Array.from({ length: 6000 }, (_, n) => `[g${n}]`).join("\n")}`,
    /limit of 5000 groups/,
  ],
  ["hosts that are named too often", `[etcd]\n${"n[1:4000]\n".repeat(100)}`, /limit of 100000 times/],
  ["too many bytes", "#".repeat(2 ** 21 + 1), /limit of 2 MiB/],
  ["aliases that multiply", `k0: &k0 [a]\n${laughs}`, /expands to more than 200000 values/],
  ["an alias inside its own anchor", "a: &a {b: *a}", /expands to more than/],
])("says what is wrong with %s, and shows no value", async (_, text, message) => {
  const error = await importedText(text).catch((error) => error);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("hidden");
});

it("says that a file is missing", async () => {
  await expect(imported("gone.yml")).rejects.toThrow(/gone.yml does not exist/);
});

it("says which line repeats a key, and takes the last as the tools do", async () => {
  const { notes, name } = await importedText(`cluster_name: first\n${sample("cluster.yml")}`);
  expect([name, notes[0]]).toEqual(["shop", "Line 3 of file repeats the key cluster_name. The last one counts."]);
});

it("splits any quoted words of a line back into themselves", () => {
  const property = fc.property(fc.array(fc.string({ minLength: 1 })), (words) => {
    expect(wordsOf(words.map(quote).join(" \t"))).toEqual(words);
  });
  fc.assert(property, { seed: 1 });
});

// What a user wrote must come out of each file as the text that went in.
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { expect, it } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { toEnvironmentFile, toYaml } from "../../../lib/text/serialize";
import { awkwardText, seeded } from "../arbitraries";
import { controlPlaneNode, fileOf, workerNode } from "./plans";

const KUBERNETES = { version: "1.1" };
const oneLine = awkwardText.filter((text) => !/[\r\n]/.test(text));
const check = (...parts) => fc.assert(fc.property(...parts), seeded());

it("keeps a flag's value in kubeadm's configuration", () => {
  check(awkwardText, (value) => {
    const text = fileOf(controlPlaneNode({ scheduler: { extraArgs: [{ name: "x", value }] } }), "/kubeadm.yaml");
    const documents = parseAllDocuments(text, KUBERNETES).map((document) => document.toJS());
    expect(documents).toHaveLength(3);
    expect(documents[0].scheduler.extraArgs).toEqual([{ name: "x", value }]);
  });
});

it("keeps keys and values in the kubelet's configuration", () => {
  // `<<` is YAML's merge key, and no key of Kubernetes.
  check(awkwardText, awkwardText, (key, value) => {
    fc.pre(key !== "<<");
    const text = fileOf(workerNode({ kubelet: { config: { evictionHard: { [key]: value } } } }), "/50-node.conf");
    expect(parse(text, KUBERNETES).evictionHard).toEqual({ [key]: value });
  });
});

it.each(["on", "no", "y", "010", "1e3", "1:30", "null", "~", "2026-01-01"])(
  "quotes %s as a key and a value",
  (word) => {
    expect(toYaml({ [word]: word })).toBe(`"${word}": "${word}"\n`);
  },
);

it("keeps keys and values in containerd's configuration", () => {
  check(awkwardText, awkwardText, (key, value) => {
    const text = fileOf(workerNode({ containerdConfig: { debug: { [key]: value } } }), "/config.toml");
    const { debug, ...rest } = parseToml(text);
    expect({ ...debug }).toEqual({ [key]: value });
    expect(Object.keys(rest).sort()).toEqual(["imports", "plugins", "version"]);
  });
});

it("makes one argument of a kubelet flag, with nothing left for systemd to expand", () => {
  const unit = (extraArgs) => fileOf(workerNode({ kubelet: { extraArgs } }), "/90-pulumi-kubeadm.conf").trimEnd();
  const plain = unit([]);
  check(oneLine, (value) => {
    const text = unit([{ name: "x", value }]);
    expect(text.slice(0, plain.length)).toBe(plain);
    // In double quotes, systemd reads \\ \" %% and $$ as one character each.
    const [, inside] = text.slice(plain.length).match(/^ "((?:[^"\\%$]|\\["\\]|%%|\$\$)*)"$/) ?? [];
    expect(inside?.replace(/[\\%$](.)/g, "$1")).toBe(`--x=${value}`);
  });
});

it("keeps a value in an environment file, whose double quotes are the shell's", () => {
  const property = fc.property(oneLine, (VALUE) => {
    const input = `${toEnvironmentFile({ VALUE })}printf %s "$VALUE"`;
    expect(execFileSync("sh", { input, encoding: "utf8" })).toBe(VALUE);
  });
  fc.assert(property, seeded(60));
});

it("keeps a user's file as it is, and takes Windows' marks out of a script", () => {
  const text = "\uFEFFone\r\ntwo\r\n";
  const plan = workerNode({ files: { "/etc/motd": { content: text } }, preKubeadmCommands: [text] });
  expect(fileOf(plan, "/etc/motd")).toBe(text);
  expect(fileOf(plan, "/pre-kubeadm/0000")).toBe("one\ntwo\n");
});

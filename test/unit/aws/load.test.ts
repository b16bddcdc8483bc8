import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadAwsMachines } from "../../../lib/aws/manifests/load";
import { machine, manifestText, scratch } from "./fixtures";

function load(files) {
  const dir = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return loadAwsMachines(dir);
}

const clean = manifestText("w1", "rootVolumeGiB: 80\npublicIp: true\nuserData: |\n  #!/bin/sh\n  echo hi\n");
const loaded = { w1: { ...machine, rootVolumeGiB: 80, publicIp: true, userData: "#!/bin/sh\necho hi\n" } };

describe("files as people save them", () => {
  it.each([
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR alone", clean.replaceAll("\n", "\r")],
    ["a byte order mark", `\ufeff${clean}`],
    ["comments", `# ours\n${clean.replace("80", "80 # more")}`],
    ["document markers", `---\n${clean}---\n`],
    ["a YAML 1.1 directive", `%YAML 1.1\n---\n${clean}`],
    ["quoted numbers and booleans", clean.replace("80", '"80"').replace("true", "'true'")],
    ["yes for true", clean.replace("true", "Yes")],
    ["no final newline", clean.trimEnd()],
    ["blanks after values", clean.replace("subnet: a", "subnet: a \t")],
  ])("loads the same with %s", (_, text) => {
    expect(load({ "w1.yaml": text })).toStrictEqual(loaded);
  });

  it.each(["w1.yml", "w1.YAML"])("reads %s", (file) => {
    expect(load({ [file]: clean })).toStrictEqual(loaded);
  });

  it("keeps labels and tags as they were typed", () => {
    const text = manifestText("007", "labels: { version: 1.10, gpu: true }\ntags: { 1.0: 0042 }\n");
    expect(load({ "007.yaml": text })["007"]).toStrictEqual({
      ...machine,
      labels: { version: "1.10", gpu: "true" },
      tags: { "1.0": "0042" },
    });
  });

  it("follows an alias", () => {
    const { w1 } = load({ "w1.yaml": manifestText("w1", "labels: &team { team: shop }\ntags: *team\n") });
    expect(w1.tags).toEqual({ team: "shop" });
  });

  it("skips notes, tools' files and backups of machines that it loads", () => {
    const copies = ["README.md", "w1.yaml~", "w1.yaml.orig", ".w1.yaml.swp", "._w1.yaml", "#w1.yaml#", ".git/w2.yaml"];
    const others = { "notes.txt": "hello", ".gitkeep": "", ".yamllint.yaml": "extends: default\n" };
    const files = { ...Object.fromEntries(copies.map((file) => [file, clean])), ...others };
    expect(load({ ...files, "w1.yaml": clean })).toStrictEqual(loaded);
  });
});

describe("never fewer machines in silence", () => {
  const w2 = (rest) => manifestText("w2", rest);
  const bomb = [..."abcdef"].map((key, i) => `${key}: &x${i + 1} [${Array(9).fill(`*x${i}`)}]\n`).join("");

  it.each([
    ["an unknown field", w2("rootVolumeGB: 8\n"), ":7: rootVolumeGB is not a known key: did you mean rootVolumeGiB?"],
    ["a missing field", w2().replace("subnet: a\n", ""), ":1: subnet is required"],
    ["a field twice", w2("subnet: b\n"), ":7: is not valid YAML: Map keys must be unique"],
    ["a unit", w2("rootVolumeGiB: 80Gi\n"), ':7: rootVolumeGiB must be a number, not "80Gi"'],
    ["a number that may be octal", w2("rootVolumeGiB: 050\n"), ':7: rootVolumeGiB must be a number, not "050"'],
    ["neither absent nor empty", w2("taints:\n"), ":7: taints has no value"],
    ["null for text", w2("userData: null\n"), ":7: userData has no value"],
    ["a bad taint", w2("taints:\n  - key: a\n    effect: Never\n"), ":9: taints[0].effect must be one of"],
    ["a bad label", w2("labels:\n  ok: x\n  a b: x\n"), ':9: labels["a b"] is not a valid label key'],
    ["too much user data", w2(`userData: ${"\u00e9".repeat(9000)}\n`), ":7: userData has 18000 bytes"],
    ["a newer format", w2().replace("/v1", "/v2"), ':1: apiVersion is "pulumi-kubeadm/v2"'],
    ["another kind", w2().replace("AwsMachine", "Pod"), ':2: kind must be AwsMachine, not "Pod"'],
    ["a copy with its old name", manifestText("w1"), ':3: name is "w1", as in w1.yaml'],
    ["a name unlike the file's", manifestText("w3"), ':3: name is "w3", but the file is named "w2"'],
    ["tabs", w2("labels:\n\ta: b\n"), ":8: is not valid YAML: Tabs"],
    ["a Markdown fence", `\`\`\`yaml\n${w2()}\`\`\`\n`, ":1: is not valid YAML: remove the Markdown fence"],
    ["a no-break space", w2().replace("ami: ", "ami:\u00a0"), ":5: is not valid YAML: replace the no-break space"],
    ["two documents", `${w2()}---\n${manifestText("w3")}`, ":7: starts a second document"],
    ["nothing", "", ":1: is empty"],
    ["only comments", w2().replace(/^/gm, "# "), ":1: is empty"],
    ["a list", "- w2\n", ":1: is not a map of fields"],
    ["UTF-16", Buffer.from(`\ufeff${w2()}`, "utf16le"), ":1: is not UTF-8"],
    ["too many bytes", w2("#".repeat(128 * 1024)), ":1: has 131189 bytes, and the limit is 131072"],
    ["aliases that multiply", w2(`z: &x0 z\n${bomb}`), ":8: has an alias that is undefined or expands more than 100"],
    ["an alias inside itself", w2("labels: &all { a: *all }\n"), ":7: labels.a must be a string"],
    ["deep nesting", w2(`tags: ${"[".repeat(20_000)}`), ":7: is not valid YAML"],
  ])("refuses a file with %s", (_, text, message) => {
    expect(() => load({ "w1.yaml": clean, "w2.yaml": text })).toThrow(`w2.yaml${message}`);
  });

  it.each(["w2.yaml.txt", "w2.yaml.bak", "w2.yam", "w2", ".w2.yaml", "w2.json"])(
    "refuses a manifest named %s",
    (file) => {
      expect(() => load({ "w1.yaml": clean, [file]: w2() })).toThrow(`${file}: looks like a manifest`);
    },
  );

  it("refuses a folder inside", () => {
    expect(() => load({ "w1.yaml": clean, "gpu/w2.yaml": w2() })).toThrow("gpu: is a folder");
  });

  it("refuses one machine in both .yaml and .yml", () => {
    expect(() => load({ "w1.yaml": clean, "w1.yml": clean })).toThrow('w1.yml:3: name is "w1", as in w1.yaml');
  });

  it("refuses one address on two machines", () => {
    const address = "privateIp: 10.0.0.5\n";
    expect(() => load({ "w1.yaml": clean + address, "w2.yaml": w2(address) })).toThrow(
      'w2.yaml:7: privateIp is "10.0.0.5", as on w1',
    );
  });

  it("refuses a link that leads nowhere", () => {
    const dir = scratch();
    symlinkSync("gone", join(dir, "w1.yaml"));
    expect(() => loadAwsMachines(dir)).toThrow("w1.yaml:1: cannot be read (ENOENT)");
  });

  it("refuses a missing folder and one without manifests", () => {
    expect(() => loadAwsMachines(join(scratch(), "typo"))).toThrow(/typo \(ENOENT\)/);
    expect(() => load({ "README.md": "" })).toThrow("holds no .yaml or .yml manifest");
  });

  it("names the problems of all files at once", () => {
    const files = { "w1.yaml": `${clean}x: 1\n`, "w2.yaml": w2("y: 1\nz: 1\n") };
    expect(() => load(files)).toThrow(/w1\.yaml:12: x .*w2\.yaml:7: y .*w2\.yaml:8: z /s);
  });
});

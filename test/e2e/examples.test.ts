// Each example, from a fresh clone, by the commands of its page. No machine is dialled.
import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { gitUrl } from "./harness/install";
import { startLab } from "./harness/lab";
import { blocksOf, commandsOf, terminal } from "./harness/manual";
import { checkout } from "./harness/process";

const EXAMPLES = blocksOf("examples/README.md").map(({ text }) => [
  /^cd examples\/(.*)/.exec(text)[1],
  commandsOf(text),
]);

describe("in a fresh clone", () => {
  let lab, clone, home;
  const open = (folder = ".") => terminal(lab, join(clone, folder), `HOME=${home}`);

  /** Stands for a `pulumi up` of the platform's control plane, whose machines do not exist. */
  async function storeControlPlaneOutputs() {
    const type = open("examples/platform/control-plane");
    const state = JSON.parse(await type("pulumi stack export"));
    const project = "kubeadm-platform-control-plane";
    const urn = `urn:pulumi:prod::${project}::pulumi:pulumi:Stack::${project}-prod`;
    const cluster = require("../unit/formats/v1/cluster.json");
    state.deployment.resources = [{ urn, type: "pulumi:pulumi:Stack", custom: false, outputs: { cluster } }];
    writeFileSync(join(home, "state.json"), JSON.stringify(state));
    await type("pulumi stack import --file ~/state.json");
  }

  beforeAll(async () => {
    lab = await startLab("examples", [], ["provider"]);
    [clone, home] = ["clone", "reader"].map((name) => join(lab.folder, name));
    await lab.run(["git", "clone", (await gitUrl(lab)).replace("git+", ""), clone]);
    mkdirSync(join(home, ".ssh"), { recursive: true });
    const files = { id: ".ssh/id_ed25519", "id.pub": "bastion_host_key.pub", "ca.crt": "site-ca.pem" };
    for (const [from, to] of Object.entries(files)) cpSync(join(lab.folder, from), join(home, to));
    writeFileSync(join(home, "registry-password.txt"), "correct horse\n");
  });
  afterAll(() => lab?.down());

  test("the page has every example", () => {
    const folders = readdirSync(join(checkout, "examples")).filter((name) => name !== "README.md");
    expect(new Set(["aws", ...EXAMPLES.map(([name]) => name.split("/")[0])])).toEqual(new Set(folders));
  });

  test.each(EXAMPLES)("%s installs and previews", async (name, commands) => {
    if (name === "platform/pool") await storeControlPlaneOutputs();
    const type = open();
    let printed;
    for (const command of commands) printed = await type(command);
    expect(printed).toMatch(/\/prepare create.*\d+ to create/s);
  });

  // The lab has neither AWS nor its provider. test/unit/aws previews this example under mocks.
  test("aws installs, and writes its manifests", async () => {
    const type = open("examples/aws");
    await type("export ami=ami-0123456789abcdef0");
    const [{ text }] = blocksOf("examples/aws/README.md");
    const needsAws = /aws ssm|pulumi up|stack output/;
    for (const command of commandsOf(text).filter((line) => !needsAws.test(line))) await type(command);
    expect(await type("npx pulumi-kubeadm machines list machines/workers")).toContain("ami-0123456789abcdef0");
  });
});

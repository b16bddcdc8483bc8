import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { traces } from "./harness/cluster";
import { gitUrl } from "./harness/install";
import { startLab } from "./harness/lab";
import { blocksOf, commandsOf, terminal } from "./harness/manual";

const FILES = { yaml: "Pulumi.yaml", ts: "index.ts" };

/** The page's program, with the lab's Kubernetes version and the arguments that its machines need. */
function forLab(program, { site, controlPlane }) {
  const { ssh, ...ofBoth } = site;
  return program
    .replace(/^ {2}ssh,$/m, `$& ...${JSON.stringify(ofBoth)},`)
    .replace(/version: ".*"/, `...${JSON.stringify(controlPlane)}`);
}

/** Output without what differs between runs: times, sizes, versions and the widths of columns. */
const steadyLines = (text) =>
  text
    .split("\n")
    .map((line) =>
      line
        .replace(/\(?\bv?\d[\w.]*\)?/g, "")
        .replace(/\s+/g, " ")
        .trim(),
    )
    .filter((line) => /\w/.test(line));

test("the commands of Getting started make a cluster, add a worker and wipe both, with the output that it shows", async () => {
  const lab = await startLab("start", ["cp1", "w1"]);
  onTestFinished(() => lab.down(), 600_000);
  const home = join(lab.folder, "reader");
  mkdirSync(home);
  const ownValues = {
    PACKAGE: await gitUrl(lab),
    CONTROL_PLANE_HOST: lab.hosts.cp1,
    WORKER_HOST: lab.hosts.w1,
    SSH_USER: lab.site.ssh.user,
    SSH_KEY: join(lab.folder, "id"),
  };
  const withOwnValue = (command) =>
    command.replace(/^export (\w+)=.*/, (line, name) =>
      name in ownValues ? `export ${name}=${ownValues[name]}` : line,
    );

  const type = terminal(lab, home, "unset PULUMI_BACKEND_URL");
  const shown = [];
  let printed;
  for (const { language, text } of blocksOf("docs/getting-started.md")) {
    if (language in FILES) appendFileSync(join(home, "my-cluster", FILES[language]), forLab(text, lab));
    if (language === "sh") for (const command of commandsOf(text)) printed = await type(withOwnValue(command));
    if (language !== "text") continue;
    console.log(printed);
    shown.push(text);
    expect.soft(steadyLines(printed)).toEqual(expect.arrayContaining(steadyLines(text)));
  }

  expect(shown.join("")).toMatch(/^cp1 +Ready.*^w1 +Ready/ms);
  for (const machine of ["cp1", "w1"]) expect(await traces(lab, machine), machine).toBe("");
});

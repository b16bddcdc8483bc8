// One stack in a temporary file backend, driven through the real CLI.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";

const nameOf = (urn = "") => urn.split("::").at(-1);
const lines = (path) => readFileSync(path, "utf8").split("\n").filter(Boolean);

export async function createStack(dir, servers) {
  const project = join(dir, "project");
  mkdirSync(join(project, "node_modules/@pulumi"), { recursive: true });
  for (const name of ["pulumi", "command"]) {
    symlinkSync(join(__dirname, "../../node_modules/@pulumi", name), join(project, "node_modules/@pulumi", name));
  }
  copyFileSync(join(__dirname, "program.cjs"), join(project, "index.js"));
  writeFileSync(join(project, "package.json"), "{}");
  const runtime = { name: "nodejs", options: { typescript: false } };
  writeFileSync(join(project, "Pulumi.yaml"), JSON.stringify({ name: "contract", runtime }));

  async function pulumi(args) {
    const env = {
      PATH: process.env.PATH,
      HOME: dir,
      SSH_AUTH_SOCK: servers.agent,
      INHERITED: "from the user",
      PULUMI_BACKEND_URL: `file://${dir}`,
      PULUMI_HOME: join(dir, "pulumi-home"),
      PULUMI_CONFIG_PASSPHRASE: "contract",
      PULUMI_DEBUG_COMMANDS: "true", // for --event-log
      PULUMI_SKIP_UPDATE_CHECK: "true",
      PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
    };
    const options = { cwd: project, env, timeout: 10 * 60_000, killSignal: "SIGKILL" } as const;
    const child = spawn("pulumi", [...args, "--non-interactive", "--color=never"], options);
    const [[status], ...streams] = await Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
    return { status, output: streams.join("") };
  }

  const init = await pulumi(["stack", "init", "test"]);
  if (init.status !== 0) throw new Error(`pulumi stack init failed:\n${init.output}`);

  /** Runs one operation on the given edition of the program, and returns everything that it left to be seen. */
  async function run(edition, ...args) {
    const [ran, seen, eventLog] = ["ran", "seen", "events"].map((name) => join(dir, name));
    rmSync(seen, { recursive: true, force: true });
    mkdirSync(seen);
    writeFileSync(ran, "");
    const { keys, ports, agent } = servers;
    writeFileSync(join(project, "given.json"), JSON.stringify({ edition, dir, keys, ports, agent }));

    const result = await pulumi([...args, "--event-log", eventLog]);
    const events = lines(eventLog).map((line) => JSON.parse(line));
    const scripts = lines(ran);
    const rawState = readFileSync(join(dir, ".pulumi/stacks/contract/test.json"), "utf8");
    const resources = JSON.parse(rawState).checkpoint.latest?.resources ?? [];
    const about = (name, items) => items.filter((item) => item && nameOf(item.urn) === name);
    const diagnostics = events.map((event) => event.diagnosticEvent);
    const steps = events.map((event) => event.resourcePreEvent?.metadata);
    const said = (name, keep) => about(name, diagnostics).flatMap((entry) => (keep(entry) ? [entry.message] : []));
    return {
      ...result,
      rawState,
      scripts,
      calls: servers.calls(),
      /** What the program saw of each resource: `{ value, secret }` by property, without `value` if unknown. */
      seen: Object.fromEntries(readdirSync(seen).map((n) => [n, JSON.parse(readFileSync(join(seen, n), "utf8"))])),
      ran: (name) => scripts.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1)),
      saved: (name) => about(name, resources)[0],
      steps: (name) => about(name, steps).map((step) => step.op),
      error: (name) => said(name, (entry) => entry.severity === "error").join(""),
      warning: (name) => said(name, (entry) => entry.severity === "warning").join(""),
      transient: (name) => said(name, (entry) => entry.ephemeral).map((line) => line.trim()),
    };
  }
  return { project, run };
}

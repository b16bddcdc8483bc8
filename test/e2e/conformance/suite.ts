// Kubernetes' own conformance tests, against a cluster that `pulumi up` makes in the lab.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startLab } from "../harness/lab";
import { createStack } from "../harness/stack";

/** Most tests only wait, so this can be well above the number of processors. */
const PROCESSES = 6;

/** Such a test needs the cluster to itself. */
export const isSerial = (name) => name.includes("[Serial]");

const exactly = (name) => `${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+")}\\s*$`;

/** The tests that ran, from one of Ginkgo's reports. */
function readReport(file) {
  const [{ SpecReports: specs }] = JSON.parse(readFileSync(file, "utf8"));
  return specs
    .filter(({ LeafNodeType, State }) => LeafNodeType === "It" && State !== "skipped" && State !== "pending")
    .map(({ ContainerHierarchyTexts: containers, LeafNodeText, State, Failure }) => ({
      name: [...(containers ?? []), LeafNodeText].join(" "),
      passed: State === "passed",
      failure: Failure?.Message,
    }));
}

/** Makes the cluster. The tests need two nodes without taints. */
export async function startSuite(labName, parts = [], labOptions = {}) {
  const lab = await startLab(labName, ["cp1", "w1", "w2"], ["conformance", ...parts], labOptions);
  const stack = await createStack(lab);
  const binary = join(lab.folder, "bin/e2e.test");
  const target = ["--provider=skeleton", `--kubeconfig=${join(stack.cwd, "kubeconfig")}`];

  async function ginkgo(folder, flags, suiteFlags = []) {
    mkdirSync(folder, { recursive: true });
    const output = ["--no-color", "--silence-skips", `--output-dir=${folder}`, "--json-report=report.json"];
    const log = join(folder, "ginkgo.log");
    await lab.spawn(["ginkgo", "--timeout=90m", ...output, ...flags, binary, "--", ...target, ...suiteFlags], { log })
      .done;
    if (!existsSync(join(folder, "report.json"))) throw new Error(`Ginkgo wrote no report: see ${log}`);
    return readReport(join(folder, "report.json"));
  }

  return {
    lab,
    stack,
    up: (settings = {}) =>
      stack
        .write({
          controlPlane: { nodes: lab.nodes("cp1"), ...settings },
          pools: { general: { nodes: lab.nodes("w1", "w2") } },
        })
        .up(),
    /** The name of every test that matches. */
    async names(pattern = "\\[Conformance\\]") {
      const listed = await ginkgo(join(lab.folder, "list"), ["--dry-run", `--focus=${pattern}`]);
      return listed.map(({ name }) => name).sort();
    },
    /** Runs these tests once, with Ginkgo's log and report in `folder`. A test that skips itself has not passed. */
    async run(names, folder, { processes: most = PROCESSES, suiteFlags = [] } = {}) {
      const processes = names.some(isSerial) ? 1 : Math.min(most, names.length);
      const focus = names.map((name) => `--focus=${exactly(name)}`);
      const ran = await ginkgo(folder, [`--procs=${processes}`, ...focus], suiteFlags);
      return names.map(
        (name) => ran.find((result) => result.name === name) ?? { name, passed: false, failure: "It did not run." },
      );
    },
  };
}

import { generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { rootCertificates } from "node:tls";
import { compileFunction } from "node:vm";
import * as pulumi from "@pulumi/pulumi";
import { waitForRPCs } from "@pulumi/pulumi/runtime/settings";
import { buildSync } from "esbuild";
import ts from "typescript";
import { expect, it } from "vitest";
import { parse } from "yaml";
import * as kubeadm from "../../lib";
import { knownValue } from "../../lib/pulumi/checked-arguments";

function filesIn(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== "node_modules")
    .flatMap((entry) => (entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name)));
}

const files = filesIn("examples");
const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });

/** A value for each key that a Pulumi.yaml declares without a default. */
const CONFIG = {
  host: "192.0.2.11",
  controlPlaneHost: "192.0.2.11",
  workerHost: "192.0.2.21",
  sshKey: key,
  sshPrivateKey: key,
  controlPlaneSshKey: key,
  controlPlaneStack: "organization/kubeadm-platform-control-plane/prod",
  bastionHost: "bastion.example.com",
  bastionHostKey: "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl",
  addresses: "192.0.2.200-192.0.2.220",
  ciliumVersion: "1.19.0",
  ecrHost: "123456789012.dkr.ecr.eu-west-1.amazonaws.com",
  downloadMirror: "https://files.example.com/k8s",
  registryHost: "registry.example.com:5000",
  registryUser: "nodes",
  registryPassword: "correct horse",
  siteCA: rootCertificates[0],
};

/** The machines that each example sets up, as COMPONENT/NODE. */
const MACHINES = {
  "air-gapped": ["general/w1", "main/cp1"],
  "bare-metal": ["general/w1", "general/w2", "general/w3", "prod/cp1", "prod/cp2", "prod/cp3"],
  "bastion-cilium": ["general/w1", "general/w2", "metal/cp1", "metal/cp2", "metal/cp3"],
  ecr: ["general/w1", "main/cp1"],
  gateway: ["general/w1", "main/cp1"],
  homelab: ["home/box"],
  ingress: ["general/w1", "main/cp1"],
  metallb: ["general/w1", "main/cp1"],
  "platform/control-plane": ["shared/cp1", "shared/cp2", "shared/cp3"],
  "platform/pool": ["batch/batch1", "batch/batch2"],
};

/** A refusal is an unhandled rejection. Only its message is passed on: vitest hangs on the resource that it holds. */
async function unlessRefused(work) {
  const listeners = process.listeners("unhandledRejection");
  const refused = new Promise((_, reject) =>
    process.removeAllListeners("unhandledRejection").on("unhandledRejection", reject),
  );
  try {
    return await Promise.race([work(), refused]);
  } catch (error) {
    throw new Error(error.message);
  } finally {
    for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
    process.removeAllListeners("unhandledRejection");
    for (const listener of listeners) process.on("unhandledRejection", listener);
  }
}

/** Previews an example on the library's source. */
async function preview(example, { otherStack = {}, config = CONFIG } = {}) {
  const folder = resolve("examples", example);
  const project = parse(readFileSync(join(folder, "Pulumi.yaml"), "utf8"));
  const resources = [];
  const newResource = ({ type, name, inputs, provider }) => {
    resources.push({ type, name, inputs, provider });
    return {
      id: undefined,
      state: type === "pulumi:pulumi:StackReference" ? { name, outputs: otherStack, secretOutputNames: [] } : {},
    };
  };
  await pulumi.runtime.setMocks({ newResource, call: ({ inputs }) => inputs }, project.name, "dev", true);
  const values = Object.entries(project.config).map(([name, declared]) => [
    `${project.name}:${name}`,
    declared.default ?? config[name],
  ]);
  pulumi.runtime.setAllConfig(Object.fromEntries(values));

  const entryPoints = [join(folder, "index.ts")];
  const built = buildSync({ entryPoints, bundle: true, platform: "node", packages: "external", write: false });
  // From the root, so that a node_modules in the example cannot bring a second, unmocked Pulumi.
  const require = (name) => (name === "pulumi-kubeadm" ? kubeadm : createRequire(resolve("package.json"))(name));
  const module = { exports: {} };
  return unlessRefused(async () => {
    compileFunction(built.outputFiles[0].text, ["require", "module"])(require, module);
    const outputs = await knownValue({ ...module.exports });
    await waitForRPCs();
    return { resources, outputs };
  });
}

/** The pool reads what the control plane's example exports, with the fields that only a real run knows filled in. */
async function previewPool() {
  const { outputs } = await preview("platform/control-plane");
  const members = { cp1: { host: "192.0.2.11", port: 22, nodeIP: "192.0.2.11" } };
  const late = { id: "0a1b", caCertificate: rootCertificates[0], keys: "", settled: outputs.cluster.version, members };
  return preview("platform/pool", { otherStack: { cluster: { ...outputs.cluster, ...late } } });
}

it("type-checks every example against the built declarations", () => {
  const program = ts.createProgram(
    files.filter((file) => file.endsWith(".ts")),
    {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.Node16,
      types: ["node"],
      paths: {
        "pulumi-kubeadm": [resolve("dist/index.d.ts")],
        "pulumi-kubeadm/aws": [resolve("dist/aws.d.ts")],
        "@pulumi/*": [resolve("node_modules/@pulumi/*")],
      },
    },
  );
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost({}))).toBe("");
}, 600_000);

it("leaves no example without a preview", () => {
  const projects = files.filter((file) => basename(file) === "Pulumi.yaml").map(dirname);
  // aws/example.test.ts runs that one.
  expect(projects.sort()).toEqual(["aws", ...Object.keys(MACHINES)].map((name) => join("examples", name)).sort());
});

it.each(Object.entries(MACHINES))("previews %s, with steps for each machine", async (example, machines) => {
  const { resources } = await (example === "platform/pool" ? previewPool() : preview(example));
  const steps = resources.map(({ name }) => name).filter((name) => name.endsWith("/converge"));
  expect(steps.sort()).toEqual(machines.map((machine) => `${machine}/converge`));
});

it("points Cilium at the nodes' own endpoint, through the cluster's provider", async () => {
  const { resources } = await preview("bastion-cilium");
  const { inputs, provider } = resources.find(({ name }) => name === "cilium");
  expect(inputs.values).toMatchObject({ k8sServiceHost: "127.0.0.1", k8sServicePort: 7443 });
  expect(provider).toContain("::metal/provider::");
});

it("has the other stack's pool dial a member of the control plane", async () => {
  const { resources } = await previewPool();
  const { connection } = resources.find(({ name }) => name === "batch/admit").inputs;
  expect(connection.value).toMatchObject({ host: "192.0.2.11", user: "ubuntu" });
});

// Last, because a refused program leaves registrations that never end.
it("fails the preview of an example whose arguments are refused", async () => {
  const config = { ...CONFIG, host: "not a host" };
  await expect(preview("homelab", { config })).rejects.toThrow('ControlPlane "home": nodes.box.host');
});

// `pulumi-kubeadm import`: writes a Pulumi project from another tool's file, or from a running kubeadm cluster.

import { homedir } from "node:os";
import { relative, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { exitOnSignals } from "../../ssh/client";
import type { Login, Target } from "../../ssh/target";
import { whyNotHost } from "../../validation/addresses";
import { addSshOptions, type SshOptions, targetsOf } from "../ssh-options";
import type { Args } from "./draft";
import { readClusterFile } from "./files/formats";
import { draftOf } from "./live/cluster";
import { survey } from "./live/survey";
import { Lookup } from "./lookup";
import { type Project, projectOf } from "./project/project";
import { jsonOf, reportOf } from "./project/report";
import { requireEmpty, writeProject } from "./project/write";

interface Options extends SshOptions {
  from?: string;
  node?: Map<string, string>;
  terraform?: string;
  out?: string;
  json?: boolean;
}

/** The options hold the keys' texts, and the program needs their paths. */
type KeyPaths = Partial<Record<"identity" | "proxy-identity", string>>;

const ONLY_WITH_FROM = ["node", "user", "port", "identity", "hostKey", "proxy", "proxyIdentity", "proxyHostKey"];

function parseNode(text: string, earlier: Map<string, string> = new Map()): Map<string, string> {
  const [, name, host] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!name || !host || whyNotHost(host))
    throw new InvalidArgumentError("Write it as NAME=HOST, with a Node's name and an address.");
  return earlier.set(name, host);
}

function loginArgs({ user, port, privateKeyPassword, password }: Login, keyPath: string | undefined): Args {
  const inHome = keyPath && relative(homedir(), keyPath);
  const privateKey = keyPath && new Lookup("keyFile", inHome?.startsWith("..") ? resolve(keyPath) : `~/${inHome}`);
  return { user, port, privateKey, privateKeyPassword, password };
}

async function importRunning(host: string, options: Options, paths: KeyPaths): Promise<Project> {
  const [target] = targetsOf([host], options, process.env) as [Target];
  exitOnSignals();
  const { proxy, ...login } = target.ssh ?? {};
  const ssh = {
    ...loginArgs(login, paths.identity),
    proxy: proxy && {
      host: proxy.host,
      ...loginArgs(proxy, paths["proxy-identity"] ?? paths.identity),
      hostKey: proxy.hostKey,
    },
  };
  return projectOf(draftOf(await survey(target, options.node ?? new Map()), ssh));
}

async function importFile(file: string, terraform: string | undefined): Promise<Project> {
  const { draft, account } = await readClusterFile(file, terraform);
  if (terraform !== undefined && draft.tool !== "KubeOne")
    throw new Error("--terraform goes only with a KubeOne manifest.");
  const project = projectOf(draft, account);
  if (project.verdict === "adopt") {
    const { tool } = project;
    project.todo.unshift(
      `${tool} sets more than its files say, and the first up lists that. For a program that has it all, use import --from HOST.`,
    );
  }
  return project;
}

export function register(program: Command): void {
  const command = program
    .command("import")
    .description("write a Pulumi project from another tool's file, or from a running kubeadm cluster")
    .argument("[file]", "an RKE1 cluster.yml, a KubeOne manifest, a k0sctl.yaml or a Kubespray inventory")
    .option("-o, --out <folder>", "a new or empty folder for the project (default: the cluster's name)")
    .option("--json", "print the report and the arguments as JSON")
    .option("--terraform <file>", "for KubeOne: what `terraform output -json` prints, which names the machines")
    .option("--from <host>", "read the running cluster of this control-plane node, and change nothing")
    .option("--node <name=host>", "where SSH reaches a node, if not at its Node's address; may repeat", parseNode);
  const paths: KeyPaths = {};
  addSshOptions(command);
  for (const name of ["identity", "proxy-identity"] as const) {
    command.on(`option:${name}`, (path: string) => Object.assign(paths, { [name]: path }));
  }
  command.action(async (file: string | undefined, options: Options) => {
    const wrong = (message: string): never => command.error(`error: ${message}`, { exitCode: 2 });
    if ((file === undefined) === (options.from === undefined)) wrong("give either a file or --from HOST");
    if (file !== undefined && ONLY_WITH_FROM.some((name) => command.getOptionValueSource(name) === "cli")) {
      wrong("--node and the SSH options go with --from. A file has its own logins");
    }
    if (file === undefined && options.terraform !== undefined) wrong("--terraform goes with a KubeOne manifest");
    if (options.out !== undefined) requireEmpty(options.out);
    const project = await (file === undefined
      ? importRunning(options.from as string, options, paths)
      : importFile(file, options.terraform));
    const folder = options.out ?? project.name;
    writeProject(project, folder);
    console.log(
      options.json
        ? jsonOf(project)
        : `${reportOf(project)}\nThe project is in ${folder}, with this report as IMPORT.md.`,
    );
  });
}

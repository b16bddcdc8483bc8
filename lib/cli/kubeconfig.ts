// `pulumi-kubeadm kubeconfig`: gives a person a credential, lists those that are valid, or revokes them.

import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { type Command, Option } from "commander";
import { kubeconfig } from "../cluster/control-plane/kubeconfig";
import { exitOnSignals } from "../ssh/client";
import { decompress } from "../text/decode";
import { printable } from "../text/printable";
import { refuseExisting } from "./backup";
import type { Binding, Credential } from "./credentials";
import {
  bindingOf,
  bindingsNaming,
  CREDENTIAL_LABEL,
  credentialsIn,
  groupOf,
  parseLifetime,
  parseUser,
} from "./credentials";
import { performOnFirst, performStep } from "./on-machine";
import { DELETE_BINDINGS, ISSUE_CREDENTIAL, LIST_BINDINGS } from "./programs";
import type { StackControlPlane, StackMachine, StackOptions } from "./stack";
import { addClusterOption, controlPlaneOf, planOf, readStack } from "./stack";

interface Options extends StackOptions {
  user?: string;
  role?: string;
  namespace?: string;
  ttl: number;
  output?: string;
  list?: boolean;
  revoke?: string;
}

/** The cluster, as the member that answered has it. */
interface Session {
  plane: StackControlPlane;
  member: StackMachine;
  bindings: Binding[];
}

const hasExpired = ({ expiresAt }: Credential): boolean => Date.parse(expiresAt) < Date.now();

function describe({ id, user, role, namespace, expiresAt }: Credential): string {
  return printable(`${id}  ${user}  ${role} in ${namespace ?? "the whole cluster"}  until ${expiresAt}`);
}

function print(credentials: Credential[], { json }: Options, ifNone: string): void {
  console.log(
    json ? JSON.stringify({ version: 1, credentials }, null, 2) : credentials.map(describe).join("\n") || ifNone,
  );
}

function warnOfOtherRights(user: string, { bindings }: Session): void {
  const names = bindingsNaming(user, bindings).join(", ");
  if (names)
    console.error(
      printable(
        `warning: ${names} gives rights to the name ${user}. A revoked credential keeps those until it expires.`,
      ),
    );
}

async function remove(credentials: Credential[], { plane: { clusterId }, member }: Session): Promise<void> {
  const selector = `${CREDENTIAL_LABEL} in (${credentials.map(({ id }) => id).join(",")})`;
  if (credentials.length > 0) await performStep(member, DELETE_BINDINGS, { clusterId, selector });
}

async function issue(session: Session, { user = "", role = "", namespace, ttl, output, json }: Options): Promise<void> {
  const { plane, member, bindings } = session;
  const plan = planOf(plane);
  if (!plan) throw new Error(`The stack has no settings of ControlPlane "${plane.name}". Run pulumi up.`);
  await remove(credentialsIn(bindings).filter(hasExpired), session);
  const expiresAt = new Date(Date.now() + ttl * 1000).toISOString().replace(/\.\d+/, "");
  const credential = { id: randomBytes(6).toString("hex"), user, role, namespace, expiresAt };
  const request = {
    ...credential,
    group: groupOf(credential),
    seconds: ttl,
    binding: JSON.stringify(bindingOf(credential)),
  };
  const { caCertificate, ...credentials } = await performStep(member, ISSUE_CREDENTIAL, {
    ...request,
    clusterId: plane.clusterId,
  });
  const hosts = Object.fromEntries(
    plane.machines.flatMap(({ name, host, offline }) => (offline ? [] : [[name, host]])),
  );
  const text = kubeconfig({ plan, caCertificate, credentials, person: { user, namespace } }, member.host, hosts);
  if (output !== undefined) writeFileSync(output, text, { mode: 0o600, flag: "wx" });
  console.error(describe(credential));
  warnOfOtherRights(user, session);
  const shown = output === undefined ? text : undefined;
  process.stdout.write(
    json ? `${JSON.stringify({ version: 1, credential, kubeconfig: shown }, null, 2)}\n` : (shown ?? ""),
  );
}

async function revoke(session: Session, options: Options): Promise<void> {
  const wanted = options.revoke?.trim().normalize();
  const chosen = credentialsIn(session.bindings).filter(({ id, user }) => wanted === id || wanted === user);
  if (chosen.length === 0)
    throw new Error(`No credential has the ID or the user "${wanted}". See: pulumi-kubeadm kubeconfig --list`);
  await remove(chosen, session);
  console.error("Revoked:");
  print(chosen, options, "");
  for (const user of new Set(chosen.map(({ user }) => user))) warnOfOtherRights(user, session);
}

async function run(options: Options, command: Command): Promise<void> {
  const issues = !options.list && options.revoke === undefined;
  if (issues && !(options.user && options.role)) {
    command.error("error: give --user and --role, or --list, or --revoke", { exitCode: 2 });
  }
  if (options.output !== undefined) refuseExisting(options.output, "a kubeconfig");
  const plane = controlPlaneOf(await readStack(options), options);
  exitOnSignals();
  const asking = {
    input: { clusterId: plane.clusterId },
    ifAllFail: "No control-plane node could list the credentials.",
  };
  const [member, { packed }] = await performOnFirst(plane.machines, LIST_BINDINGS, asking);
  const session = { plane, member, bindings: JSON.parse(decompress(packed)).items };
  if (issues) return issue(session, options);
  if (!options.list) return revoke(session, options);
  print(
    credentialsIn(session.bindings).filter((one) => !hasExpired(one)),
    options,
    "No credentials.",
  );
}

export function register(program: Command): void {
  const issuing = ["user", "role", "namespace", "ttl", "output"];
  addClusterOption(program.command("kubeconfig"))
    .description("print a kubeconfig for a person, or list or revoke those that were given out")
    .option("--user <name>", "the person's name, as the audit log will show it", parseUser)
    .option("--role <name>", "a ClusterRole, such as view, edit, admin or cluster-admin", (text) => text.trim())
    .option("-n, --namespace <name>", "where the role holds (default: the whole cluster)", (text) => text.trim())
    .addOption(new Option("--ttl <time>", "how long it is valid").argParser(parseLifetime).default(8 * 3600, "8h"))
    .option("-o, --output <file>", "save it in a new file that only you can read")
    .addOption(new Option("--list", "list the credentials that are valid").conflicts([...issuing, "revoke"]))
    .addOption(
      new Option("--revoke <id or user>", "take the rights of one credential, or of all of a user's").conflicts(
        issuing,
      ),
    )
    .action(run);
}

// The steps that run the scripts which `prepare` left on a node: init, join, converge and resume.
import type { Facts } from "../steps/prepare/facts";
import { quote } from "../../text/shell-quote";
import { fromBase64, Report, stepInput, type Variables } from "../shell/variables";
import { nodeScript, STATE } from "./files";
import { PROOF_SCRIPTS } from "../membership/membership";
import { NODE_SCRIPTS } from "./scripts";
import { script, scripts } from "../shell/program";

/** `prepare` has already explained a sudo that does not work, and state keeps this for every node. */
const AS_ROOT = '((EUID == 0)) || { printf %s "$SCRIPT" | sudo -n bash -c "$BASH_EXECUTION_STRING"; exit; }';

type Prepared = Pick<Facts, "nonce" | "stamp">;

function onNode(step: string, name: string, { nonce, stamp }: Prepared, variables: Variables = {}): string {
  const installed = nodeScript(name);
  const gone = `${name}: the machine was wiped since it was prepared. Give it a new id, or the component a new reconcile.`;
  return stepInput(
    { NODE_NAME: name, NONCE: nonce, STAMP: stamp, ...variables },
    AS_ROOT,
    `F=${installed}`,
    `[ -f "$F" ] || { echo ${quote(gone)} >&2; exit 1; }`,
    `source "$F" step_${step}`,
  );
}

export function initInput(name: string, facts: Facts, offline: string[]): string {
  return onNode("init", name, facts, { OFFLINE: offline.join(", ") });
}

export interface Identity {
  cluster: string;
  /** Of the machine on which `init` ran. */
  nonce: string;
  caCertificate: string;
}

export function parseIdentity(stdout: string): Identity {
  const report = new Report(stdout);
  return {
    cluster: report.one("cluster"),
    nonce: report.one("nonce"),
    caCertificate: fromBase64(report.one("caCertificate")),
  };
}

export function controlPlaneJoinInput(
  name: string,
  facts: Facts,
  apiServers: string[],
  pki: Record<string, string>,
): string {
  return onNode("join", name, facts, { API_SERVERS: apiServers.toSorted(), PKI_FILES: pki });
}

export function workerJoinInput(name: string, facts: Prepared, apiServers: string[], caCertificate: string): string {
  return onNode("join", name, facts, { API_SERVERS: apiServers.toSorted(), CA_CERTIFICATE: caCertificate });
}

export function convergeInput(
  name: string,
  facts: Facts,
  controlPlane?: { listed: number; apiServers: string[] },
): string {
  return onNode(
    "converge",
    name,
    facts,
    controlPlane && { LISTED: controlPlane.listed, API_SERVERS: controlPlane.apiServers.toSorted() },
  );
}

export function resumeInput(name: string, facts: Facts): string {
  return onNode("resume", name, facts);
}

/** A control-plane node's scripts have all that the companion command needs on a worker too. */
export const OPERATOR_SCRIPTS = [
  ...NODE_SCRIPTS["control-plane"],
  ...["cluster/nodes", "cluster/fences", ...PROOF_SCRIPTS],
  ...["settings", "status", "recovery", "defragment", "network"].map((name) => `operator/${name}`),
];

/** A step of the companion command. It brings all its code, and takes only the settings from the machine. */
export function operatorInput(step: string, name: string, variables: Variables = {}): string {
  const installed = nodeScript(name);
  return stepInput(
    { NODE_NAME: name, ...variables },
    scripts(...OPERATOR_SCRIPTS),
    `[ -f ${installed} ] || { echo state=unprepared; exit ${step === "status" || step === "look" ? 0 : 1}; }`,
    `eval "$(stored_settings ${installed})"`,
    "require_known_settings",
    `step_${step}`,
  );
}

export function readFileInput(name: string, path: string): string {
  return stepInput({ NODE_NAME: name }, script("sudo"), `cat ${quote(path)}`);
}

/** The SSH command that stores its stdin where the step `unpack` looks for it. */
export const RECEIVE_ARCHIVE = `bash -c '$( ((EUID == 0)) || echo sudo -n) dd status=none of=${STATE}/restore.tar.gz'`;

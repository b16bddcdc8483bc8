import * as pulumi from "@pulumi/pulumi";
import { getMonitor, waitForRPCs } from "@pulumi/pulumi/runtime/settings";
import { encodeMemory } from "../../../lib/cluster/records/memory";
import { emptyRoster } from "../../../lib/cluster/steps/roster/memory";
import { ControlPlane, WorkerPool } from "../../../lib/index";
import { certificate, privateKey } from "../arguments/arguments";

export const TOKEN = "abcdef.0123456789abcdef";
export const CA_KEY = btoa("the key of the CA");
export const CLIENT_KEY = btoa("the key of the administrator");

const ENCRYPTION = "resources: [{resources: [secrets], providers: [{secretbox: {keys: [{name: key1}]}}]}]";

const addressOf = (node) => `192.0.2.${node.startsWith("cp") ? 1 : 2}${node.at(-1)}`;
export const nodes = (...names) => Object.fromEntries(names.map((name) => [name, { host: addressOf(name) }]));

/** What each step prints on its first run, on blank machines. */
function stdoutOf(name, prepared) {
  const [component, ...path] = name.split("/");
  const [node] = path;
  const mine = prepared.filter(([owner]) => owner === component).map(([, node]) => node);
  const lines = {
    claim: () => [JSON.stringify({ claim: `claim-of-${component}`, defaultOwner: `shop/prod/${component}` })],
    roster: () => [encodeMemory(emptyRoster(component))],
    prepare: () => [
      ...[`nonce=nonce-${node}`, `stamp=stamp-${node}`, "state=blank", `nodeIP=${addressOf(node)}`],
      ...["pauseImage=pause:1", "drainDue=no", `token=${TOKEN}`],
    ],
    init: () => ["cluster=identity", `nonce=nonce-${mine.toSorted()[0]}`, `caCertificate=${btoa(certificate)}`],
    // The real stamp changes with the list of nodes too.
    admit: () => [
      `stamp=${mine.toSorted()}`,
      `pki=ca.key ${btoa(CA_KEY)}`,
      `pki=ca.crt ${btoa(certificate)}`,
      `pki=encryption.yaml ${btoa(ENCRYPTION)}`,
    ],
    settle: () => [
      ...mine.toSorted().map((node) => `node=${node} uid-${node} ${addressOf(node)} 1.37.3 True yes`),
      ...["clientCertificate=Y2VydA==", `clientKey=${CLIENT_KEY}`, "expiry=2030-01-01T00:00:00Z"],
    ],
    keys: () => [encodeMemory({ warnings: [], madeAt: 0 })],
    release: () => [encodeMemory({ warnings: [], madeAt: 0 })],
  };
  return lines[path.at(-1).split("-")[0]]?.().join("\n") ?? "";
}

export async function mockEngine(preview) {
  const children = {};
  const prepared = [];
  const newResource = ({ type, name, inputs, custom }) => {
    if (!custom) return { id: name, state: {} };
    Object.assign(children[name], { type, inputs });
    if (name.endsWith("/prepare")) prepared.push(name.split("/"));
    if (preview) return { id: undefined, state: {} };
    return { id: name, state: { stdout: pulumi.secret(stdoutOf(name, prepared)) } };
  };
  await pulumi.runtime.setMocks({ call: ({ inputs }) => inputs, newResource }, "shop", "prod", preview);
  // Mocks are not shown a resource's options, so they are read from its request.
  const monitor = getMonitor();
  const register = monitor.registerResource.bind(monitor);
  const nameIn = (urn) => urn.split("::").at(-1);
  monitor.registerResource = (request, callback) => {
    if (request.getCustom()) {
      children[request.getName()] = {
        parent: nameIn(request.getParent()),
        after: request.getDependenciesList().map(nameIn),
        deletedWith: nameIn(request.getDeletedwith()),
        ignored: request.getIgnorechangesList(),
        secretOutputs: request.getAdditionalsecretoutputsList(),
      };
    }
    return register(request, callback);
  };
  return children;
}

/** Declares a control plane "cp" and a pool "pool" on Pulumi's mocks. `children` fills up, by name. */
export async function declare({ controlPlane = {}, pool = {}, preview = false } = {}) {
  const children = await mockEngine(preview);
  const ssh = { user: "ubuntu", privateKey };
  const cp = new ControlPlane("cp", { version: "1.37.3", ssh, nodes: nodes("cp1", "cp2"), ...controlPlane });
  const workers = new WorkerPool("pool", { cluster: cp.cluster, ssh, nodes: nodes("w1", "w2"), ...pool });
  return { children, controlPlane: cp, pool: workers, provider: cp.provider };
}

export async function deploy(options?) {
  const stack = await declare(options);
  await waitForRPCs();
  return stack;
}

/** Every child that must finish before the named one starts. */
export function waitsFor(children, name, found = new Set()) {
  for (const earlier of children[name]?.after ?? []) {
    if (!found.has(earlier)) waitsFor(children, earlier, found.add(earlier));
  }
  return [...found];
}

export const isSecret = (value) => pulumi.runtime.isRpcSecret(value);

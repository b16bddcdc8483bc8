// Tells by a file's content which tool it is for, and has that tool's mapping read it.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { isMap, itemsOf, valueAt } from "../../../validation/values";
import { type Draft, newDraft } from "../draft";
import { isIni, parseIni } from "../kubespray/ini";
import { type Inventory, isYamlInventory, parseYamlInventory } from "../kubespray/inventory";
import { mapKubespray } from "../kubespray/mapping";
import { KUBESPRAY_KEYS } from "../kubespray/other-keys";
import { readVariables } from "../kubespray/variables";
import { mapK0s } from "../tools/k0s";
import { K0S_KEYS } from "../tools/k0s-keys";
import { isTerraformOutput, mapKubeOne } from "../tools/kubeone";
import { KUBEONE_KEYS } from "../tools/kubeone-keys";
import { mapRke } from "../tools/rke";
import { RKE_KEYS } from "../tools/rke-keys";
import { type Account, accountFor, type OtherKeys } from "./account";
import { Entry } from "./entry";
import { parseYaml, readText, unreadable } from "./read";

export interface Reading {
  draft: Draft;
  account: Account;
}

interface Format {
  tool: string;
  fits(document: unknown): boolean;
  /** `others` are the file's other documents. */
  map(draft: Draft, root: Entry, others: Entry[]): void;
  otherKeys: OtherKeys;
}

const isOfApi = (api: RegExp) => (document: unknown) => api.test(String(valueAt(document, ["apiVersion"])));

const FORMATS: Format[] = [
  { tool: "k0s", fits: isOfApi(/^k0sctl\./), map: mapK0s, otherKeys: K0S_KEYS },
  { tool: "KubeOne", fits: isOfApi(/^kubeone\./), map: mapKubeOne, otherKeys: KUBEONE_KEYS },
  {
    tool: "RKE1",
    // kind's configuration has nodes with roles too, and no addresses.
    fits: (document) => itemsOf(valueAt(document, ["nodes"])).some((node) => isMap(node) && "address" in node),
    map: mapRke,
    otherKeys: RKE_KEYS,
  },
];

const INVENTORY_NAMES = ["inventory", "hosts"].flatMap((name) => [".ini", ".yaml", ".yml"].map((end) => name + end));

const NO_FORMAT = `is none of the formats that can be imported:
  an RKE1 cluster.yml, which has nodes with an address
  a KubeOne manifest or a k0sctl.yaml, each known by its apiVersion
  a Kubespray inventory, which has the group kube_control_plane`;

function inventoryIn(folder: string): string {
  const [name, ...more] = INVENTORY_NAMES.filter((name) => existsSync(join(folder, name)));
  if (name === undefined) throw unreadable(folder, "is a folder without an inventory: name a file");
  if (more.length > 0) throw unreadable(folder, `holds ${[name, ...more].join(" and ")}: name the one in use`);
  return join(folder, name);
}

async function readKubespray(file: string, inventory: Inventory, notes: string[]): Promise<Reading> {
  const draft = { ...newDraft("Kubespray"), notes };
  const variables = await readVariables(file, inventory, notes);
  mapKubespray(draft, variables);
  return { draft, account: accountFor(variables.finish(), KUBESPRAY_KEYS) };
}

async function readTerraformOutput(file: string, notes: string[]): Promise<Entry> {
  const [output] = parseYaml(file, await readText(file), notes);
  if (isTerraformOutput(output)) return Entry.of(file, output);
  throw unreadable(file, "has no kubeone_hosts: give what terraform output -json prints");
}

/** `terraform` is the file with a KubeOne cluster's machines. */
export async function readClusterFile(path: string, terraform?: string): Promise<Reading> {
  const file = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? inventoryIn(path) : path;
  const text = await readText(file);
  const notes: string[] = [];
  if (text.startsWith("$ANSIBLE_VAULT")) throw unreadable(file, "is encrypted: give a copy from ansible-vault decrypt");
  if (isIni(text)) return readKubespray(file, parseIni(file, text), notes);

  const documents = parseYaml(file, text, notes).map((document) => Entry.of(file, document));
  if (documents.length === 0) throw unreadable(file, "is empty");
  const clusters = documents.flatMap((root) =>
    FORMATS.filter(({ fits }) => fits(root.value)).map((format) => ({ root, format })),
  );
  if (clusters.length > 1) throw unreadable(file, `describes ${clusters.length} clusters: give each a file of its own`);
  if (clusters[0] === undefined) {
    const [{ value }] = documents as [Entry];
    if (documents.length > 1 || !isYamlInventory(value)) throw unreadable(file, NO_FORMAT);
    return readKubespray(file, parseYamlInventory(file, value), notes);
  }

  const { root, format } = clusters[0];
  if (root.at("sops").isGiven) throw unreadable(file, "is encrypted: give a copy from sops decrypt");
  const draft = { ...newDraft(format.tool), notes };
  const others = documents.filter((document) => document !== root);
  if (terraform !== undefined) others.push(await readTerraformOutput(terraform, notes));
  format.map(draft, root, others);
  const unread = others.filter(({ source }) => source.fates.size === 0);
  const sources = [root, ...others.filter((other) => !unread.includes(other))].map(({ source }) => source);
  const account = accountFor(sources, format.otherKeys);
  if (unread.length > 0) {
    const keys = unread.map((other) => `document ${documents.indexOf(other) + 1}`);
    account.leftOut.push({ keys, why: "This does not describe the cluster. Apply it with controlPlane.provider." });
  }
  return { draft, account };
}

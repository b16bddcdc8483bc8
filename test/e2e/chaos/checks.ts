// What must be true of the cluster after every round.
import { expect } from "vitest";
import { allReady, etcdMembers, readiness } from "../harness/cluster";
import { type Layout, listed } from "./steps";

const KUBECTL = "kubectl --kubeconfig /etc/kubernetes/admin.conf --request-timeout=15s";

/** Asks on a machine that the layout lists as a member, since an exported kubeconfig may name one that has left. */
export function apiOf(lab, layout: Layout) {
  const [member] = Object.values(layout.controlPlane.nodes);
  return {
    member,
    get: async (...args) => JSON.parse(await lab.ssh(member, `${KUBECTL} get ${args.join(" ")} -o json`)),
    apply: (...items) =>
      lab.ssh(member, `${KUBECTL} apply -f -`, { input: JSON.stringify({ apiVersion: "v1", kind: "List", items }) }),
  };
}

/** A machine's marker as an object, which is empty if it has none. */
export async function markerOf(lab, machine: string): Promise<Record<string, string>> {
  const text = await lab.ssh(machine, "F=/var/lib/pulumi-kubeadm/marker; [ ! -e $F ] || cat $F");
  return Object.fromEntries([...text.matchAll(/^(\w+)=(.*)$/gm)].map(([, key, value]) => [key, value]));
}

/** A ConfigMap, and a Secret, which is lost with the encryption key too. */
function canary(number: number) {
  const metadata = { name: `canary-${number}`, labels: { canary: "true" } };
  return [
    { apiVersion: "v1", kind: "ConfigMap", metadata, data: { word: `precious-${number}` } },
    { apiVersion: "v1", kind: "Secret", metadata, data: { word: btoa(`precious-${number}`) } },
  ];
}

export const addCanary = (api, number: number) => api.apply(...canary(number));

/** The canaries from 0 to `count` - 1 are there, with their data. */
export async function expectCanaries(api, count: number) {
  const { items } = await api.get("configmaps,secrets", "-l", "canary");
  const rows = (objects) => objects.map(({ kind, metadata, data }) => `${kind} ${metadata.name} ${data?.word}`).sort();
  const written = Array.from({ length: count }, (_, number) => canary(number)).flat();
  expect(rows(items), "the canaries").toEqual(rows(written));
}

/** The UID of each Node that is at the machine which the layout lists under its name. */
export async function listedUids(lab, layout: Layout): Promise<Record<string, string>> {
  const { items } = await apiOf(lab, layout).get("nodes");
  const isListed = ({ metadata, status }) =>
    status.addresses?.some(({ address }) => address === lab.hosts[listed(layout)[metadata.name]]);
  return Object.fromEntries(items.filter(isListed).map(({ metadata }) => [metadata.name, metadata.uid]));
}

async function expectMarkedAsMembers(lab, layout: Layout) {
  for (const [name, machine] of Object.entries(listed(layout))) {
    expect(await markerOf(lab, machine), `the marker of ${name} on ${machine}`).toMatchObject({
      name,
      state: "member",
    });
  }
}

async function expectNoCordon(api) {
  const { items } = await api.get("nodes");
  const cordoned = items.filter(
    ({ metadata, spec }) => spec.unschedulable || metadata.annotations?.["pulumi-kubeadm/cordoned"],
  );
  expect(
    cordoned.map(({ metadata }) => metadata.name),
    "the Nodes with a cordon or its annotation",
  ).toEqual([]);
}

async function expectKubeProxyOn(api, names: string[]) {
  const { items } = await api.get("pods", "-n", "kube-system", "-l", "k8s-app=kube-proxy");
  const rows = items.map(
    ({ spec, status }) => `${spec.nodeName} ${status.conditions?.find(({ type }) => type === "Ready")?.status}`,
  );
  expect(rows.sort(), "the readiness of kube-proxy's pods").toEqual(names.map((name) => `${name} True`).sort());
}

/** The cluster is the one that the layout lists, and nothing is wrong with it. */
export async function expectWhole(lab, stack, layout: Layout) {
  const api = apiOf(lab, layout);
  const names = Object.keys(listed(layout));
  await expectMarkedAsMembers(lab, layout);
  expect(await etcdMembers(lab, api.member), "etcd's members").toEqual(Object.keys(layout.controlPlane.nodes).sort());
  expect(await readiness(api), "the Nodes").toEqual(allReady(...names));
  expect(Object.keys(await listedUids(lab, layout)).sort(), "the Nodes at their listed machines").toEqual(names.sort());
  await expectNoCordon(api);
  await expectKubeProxyOn(api, names);
  const { status, output } = await stack.cli("status");
  expect(status, `the exit status of \`status\`, which printed:\n${output}`).toBe(0);
}

// Questions about a running cluster, and workloads to put on it.
import assert from "node:assert";
import { eventually } from "./process";

/** BusyBox and curl. */
export const TOOLBOX = "ghcr.io/lab/toolbox:1";

/** Each Node's Ready status, by name. */
export async function readiness(stack, ...flags) {
  const { items } = await stack.get("nodes", ...flags);
  return Object.fromEntries(
    items.map((node) => [node.metadata.name, node.status.conditions.find(({ type }) => type === "Ready").status]),
  );
}

export const allReady = (...names) => Object.fromEntries(names.map((name) => [name, "True"]));

/** Each Node's kubelet version, by name. */
export async function kubeletVersions(stack) {
  const { items } = await stack.get("nodes");
  return Object.fromEntries(
    items.map(({ metadata, status }) => [metadata.name, status.nodeInfo.kubeletVersion.slice(1)]),
  );
}

export function etcdctl(lab, machine, command) {
  const pki = "/etc/kubernetes/pki/etcd";
  return lab.ssh(
    machine,
    `etcdctl --cacert ${pki}/ca.crt --cert ${pki}/healthcheck-client.crt --key ${pki}/healthcheck-client.key ${command}`,
  );
}

/** The names of etcd's members, as one of them lists them. A learner or an unstarted member shows as such. */
export async function etcdMembers(lab, machine) {
  const { members } = JSON.parse(await etcdctl(lab, machine, "member list -w json"));
  return members.map(({ name = "unstarted", isLearner }) => (isLearner ? `${name} (learner)` : name)).sort();
}

export async function sshLogins(lab, machine) {
  return Number(await lab.ssh(machine, "journalctl -u ssh -o cat | grep -c '^Accepted' || true"));
}

/** The IDs of a machine's running containers, by name. */
export async function containers(lab, machine) {
  const { containers } = JSON.parse(await lab.ssh(machine, "crictl ps -o json"));
  return containers.map(({ id, metadata }) => `${metadata.name} ${id.slice(0, 12)}`).sort();
}

export const containersOn = (lab, machines) => Promise.all(machines.map((machine) => containers(lab, machine)));

/** Like `containersOn`, for pods. A leader whose own API server restarts exits by itself, but keeps its pod. */
export function podsOn(lab, machines) {
  return Promise.all(
    machines.map(async (machine) => {
      const { items } = JSON.parse(await lab.ssh(machine, "crictl pods --state ready -o json"));
      return items.map(({ id, metadata }) => `${metadata.name.replace(`-${machine}`, "")} ${id.slice(0, 12)}`).sort();
    }),
  );
}

/** The names of the containers or pods that run `now` and did not `before`, for each machine. */
export function restarted(before, now) {
  return now.map((list, index) =>
    list.filter((item) => !before[index].includes(item)).map((item) => item.split(" ")[0]),
  );
}

/** The Nodes that the cluster has ever seen stop being Ready. */
export async function lapsed(stack, ...flags) {
  const { items } = await stack.get(
    "events",
    "--field-selector",
    "reason=NodeNotReady,involvedObject.kind=Node",
    ...flags,
  );
  return items.map((event) => event.involvedObject.name);
}

/** Applies objects, and waits for their Deployments and pods. A new cluster's default ServiceAccount may be late. */
export async function deploy(stack, ...items) {
  await eventually(30, () => stack.apply(...items));
  for (const { kind, metadata } of items) {
    const name = `${kind}/${metadata.name}`;
    if (kind === "Pod") await stack.kubectl("wait", "--for=condition=Ready", name, "--timeout=180s");
    if (kind === "Deployment" || kind === "DaemonSet") await stack.kubectl("rollout", "status", name, "--timeout=180s");
  }
}

/** What a wipe must leave none of. */
export function traces(lab, machine) {
  const paths =
    "/etc/kubernetes /var/lib/etcd /var/lib/kubelet /var/lib/containerd/* /{etc,opt,var/lib}/pulumi-kubeadm /usr/local/bin/* /root/.kube /opt/cni/bin/* /etc/cni/net.d/*";
  // The kernel's shared workers keep the name of their last job, such as kworker/1:1-wg-crypt-flannel-wg, after its link is gone.
  const processes = "pgrep -l 'kube|etcd|containerd|haproxy|flannel|pause' | grep -vE ' kworker/u?[0-9]+:'";
  return lab.ssh(
    machine,
    `ls -d ${paths} 2>/dev/null; ${processes}; iptables-save | grep -E 'KUBE-|FLANNEL-'; ip -o link | grep -E 'cni0|flannel'; true`,
  );
}

export function pod(name, spec = {}, script = "echo started; exec sleep 86400") {
  const containers = [{ name: "main", image: TOOLBOX, command: ["sh", "-c", script] }];
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, labels: { app: name } },
    spec: { terminationGracePeriodSeconds: 1, containers, ...spec },
  };
}

/** A Deployment and Service whose pods answer on port 80 with their name. They serve on for 5 s after being told to stop. */
export function webServer(name, replicas = 1, spec = {}) {
  const { metadata, spec: podSpec } = pod(
    name,
    spec,
    "hostname >/tmp/index.html; httpd -p 80 -h /tmp; trap 'sleep 5; exit' TERM; sleep 86400 & wait",
  );
  podSpec.terminationGracePeriodSeconds = 10;
  podSpec.containers[0].readinessProbe = { tcpSocket: { port: 80 }, periodSeconds: 2 };
  const template = { metadata: { labels: metadata.labels }, spec: podSpec };
  return [
    {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata,
      spec: { replicas, selector: { matchLabels: metadata.labels }, template },
    },
    { apiVersion: "v1", kind: "Service", metadata, spec: { selector: metadata.labels, ports: [{ port: 80 }] } },
  ];
}

/** A new pod on the node must get an answer from the Service `web`, by its name. */
export async function expectWebFrom(stack, node) {
  await deploy(stack, pod("asker", onNode(node)));
  const ask = () => stack.kubectl("exec", "asker", "--", "curl", "-fsS", "-m5", "http://web");
  assert.match(await eventually(90, ask), /^web-/);
  await stack.kubectl("delete", "pod/asker");
}

export function budget(name, minAvailable) {
  return {
    apiVersion: "policy/v1",
    kind: "PodDisruptionBudget",
    metadata: { name },
    spec: { minAvailable, selector: { matchLabels: { app: name } } },
  };
}

export const onNode = (name) => ({ nodeSelector: { "kubernetes.io/hostname": name } });

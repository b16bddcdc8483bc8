// Stands in for the kubelets of many nodes, through `kubectl proxy`: registers them Ready, and says that their pods are.
// Its arguments are the proxy's address, the kubelets' version, and NAME=ADDRESS for each.
import { setTimeout as sleep } from "node:timers/promises";

const [proxy, kubeletVersion, ...nodes] = process.argv.slice(2);
const ready = [{ type: "Ready", status: "True" }];

async function call(method, path, body) {
  const headers = { "content-type": method === "PATCH" ? "application/merge-patch+json" : "application/json" };
  const answer = await fetch(`${proxy}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) });
  if (!answer.ok) throw new Error(`${method} ${path}: ${await answer.text()}`);
  return answer.json();
}

const names = new Set();
for (const [name, address] of nodes.map((node) => node.split("="))) {
  const now = new Date().toISOString();
  const status = {
    conditions: [{ ...ready[0], lastHeartbeatTime: now, lastTransitionTime: now }],
    addresses: [{ type: "InternalIP", address }],
    allocatable: { cpu: "2", memory: "4Gi", pods: "110" },
    nodeInfo: { kubeletVersion },
  };
  await call("POST", "nodes", { metadata: { name, labels: { "kubernetes.io/os": "linux" } }, status });
  names.add(name);
}
console.log("registered");

for (;;) {
  const { items } = await call("GET", "namespaces/kube-system/pods?fieldSelector=status.phase=Pending");
  for (const { metadata, spec } of items.filter((pod) => names.has(pod.spec.nodeName))) {
    const state = { running: { startedAt: new Date().toISOString() } };
    const containerStatuses = spec.containers.map(({ name, image }) => ({
      name,
      image,
      ready: true,
      restartCount: 0,
      state,
    }));
    await call("PATCH", `namespaces/kube-system/pods/${metadata.name}/status`, {
      status: { phase: "Running", conditions: ready, containerStatuses },
    });
  }
  await sleep(3000);
}

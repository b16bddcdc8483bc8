// The settings that rounds edit, and the components' arguments for a layout.
import type { Group, Layout } from "./steps";

const NO_SUCH_FLAG = { name: "no-such-flag", value: "1" };

/** Each changes a component's arguments, and differently for each number. */
export const GOOD_SETTINGS = {
  kubelet: (args, number) => Object.assign(args.kubelet.config, { maxPods: 110 + number }),
  containerd: (args, number) =>
    Object.assign(args.containerdConfig, { metrics: { address: `127.0.0.1:${1338 + number}` } }),
  labels: (args, number) => Object.assign(args, { labels: { chaos: `value-${number}` } }),
  apiServer: (args, number) => args.apiServer.extraArgs.push({ name: "event-ttl", value: `${60 + number}m` }),
  etcd: (args, number) =>
    args.etcd.extraArgs.push({ name: "quota-backend-bytes", value: `${(2048 + number) * 2 ** 20}` }),
  kubeProxy: (args, number) =>
    Object.assign(args.kubeProxyConfig, { metricsBindAddress: `127.0.0.1:${10349 + number}` }),
};

/** Each is a mistake that shows only on a machine. */
export const BAD_SETTINGS = {
  kubelet: (args) => Object.assign(args.kubelet, { extraArgs: [NO_SUCH_FLAG] }),
  // containerd starts with this, and then can run no pod.
  containerd: (args) =>
    Object.assign(args.containerdConfig.plugins["io.containerd.cri.v1.runtime"], {
      containerd: {
        default_runtime_name: "missing",
        runtimes: { missing: { runtime_type: "io.containerd.missing.v1" } },
      },
    }),
  preKubeadmCommands: (args) => Object.assign(args, { preKubeadmCommands: ["false"] }),
  apiServer: (args) => args.apiServer.extraArgs.push(NO_SUCH_FLAG),
  // kube-proxy wants CIDRs.
  kubeProxy: (args) => Object.assign(args.kubeProxyConfig, { nodePortAddresses: ["10.0.0.1"] }),
};

export type GoodSetting = keyof typeof GOOD_SETTINGS;
export type BadSetting = keyof typeof BAD_SETTINGS;

export const CONTROL_PLANE_ONLY = ["apiServer", "etcd", "kubeProxy"];

/**
 * By default a kubelet wants a share of each disk free, which the host's may not have, and keeps its Node tainted for
 * five minutes after a full disk.
 */
const EVICTION = {
  evictionHard: { "nodefs.available": "100Mi", "imagefs.available": "1Gi" },
  evictionPressureTransitionPeriod: "5s",
};

function argumentsOf(lab, { nodes, good, bad, maintenance }: Group, more) {
  const args = structuredClone({
    nodes: Object.fromEntries(Object.entries(nodes).map(([name, machine]) => [name, { host: lab.hosts[machine] }])),
    kubelet: { config: { ...lab.site.kubelet.config, ...EVICTION } },
    containerdConfig: lab.site.containerdConfig,
    drain: { timeoutSeconds: 40 },
    maintenance: maintenance && { ...maintenance, script: "date >>/root/maintained" },
    ...more,
  });
  for (const [setting, number] of Object.entries(good)) GOOD_SETTINGS[setting](args, number);
  if (bad) BAD_SETTINGS[bad](args);
  return args;
}

/** What `stack.write` takes. */
export function specOf(lab, layout: Layout, reconcile?: string) {
  const { kubeProxyConfig } = lab.controlPlane;
  const planeOnly = { apiServer: { extraArgs: [] }, etcd: { extraArgs: [] }, kubeProxyConfig };
  return {
    controlPlane: argumentsOf(lab, layout.controlPlane, { ...planeOnly, reconcile }),
    pools: { general: argumentsOf(lab, layout.pool, { reconcile }) },
  };
}

// kube-router's firewall, which enforces NetworkPolicies beside flannel.
import { pinnedImage } from "../node/images";
import { isDualStack } from "../plan/families";
import type { ComponentPlan } from "../plan/plan";
import { scriptText } from "../shell/scripts";
import { account, apiVariables, fieldVariable, networkDaemon, workload } from "./objects";
import type { OptionalAddOn } from "./optional-kind";

const NAME = "pulumi-kubeadm-policies";
const HEALTH = { host: "127.0.0.1", port: 20_244, path: "/healthz" };

const LOCK = "/run/xtables.lock";
const volumes = [{ name: "lock", hostPath: { path: LOCK, type: "FileOrCreate" } }];

function firewallContainer({ cluster }: ComponentPlan): object {
  return {
    name: "kube-router",
    image: pinnedImage("kubeRouter", cluster),
    securityContext: { capabilities: { add: ["NET_ADMIN", "NET_RAW"] } },
    volumeMounts: [{ name: "lock", mountPath: LOCK }],
  };
}

// --netpol-default-deny stays off. It would reject what a node sends from its tunnel's address, which is in its pods' range.
function pod(plan: ComponentPlan): object {
  const nodePorts = plan.args.apiServer?.extraArgs?.findLast(({ name }) => name === "service-node-port-range");
  const daemon = {
    ...firewallContainer(plan),
    args: [
      "--run-firewall=true",
      "--run-router=false",
      "--run-service-proxy=false",
      "--enable-cni=false",
      `--service-cluster-ip-range=${plan.cluster.serviceSubnet}`,
      ...(isDualStack(plan.cluster) ? ["--enable-ipv6=true"] : []),
      `--service-node-port-range=${nodePorts?.value ?? "30000-32767"}`,
      `--health-addr=${HEALTH.host}`,
      `--health-port=${HEALTH.port}`,
    ],
    env: [fieldVariable("NODE_NAME", "spec.nodeName"), ...apiVariables(plan.cluster)],
    resources: { requests: { cpu: "50m", memory: "64Mi" } },
    // kube-router calls itself healthy for minutes while the kernel refuses its rules. This one comes with the first full set.
    startupProbe: {
      exec: { command: ["sh", "-c", "iptables-save -t filter | grep -q -- '-j KUBE-NWPLCY-TAIL'"] },
      periodSeconds: 3,
      timeoutSeconds: 10,
      failureThreshold: 100,
    },
    livenessProbe: { httpGet: HEALTH, periodSeconds: 20, timeoutSeconds: 10 },
  };
  return { ...networkDaemon(NAME), containers: [daemon], volumes };
}

/** The spec of a pod that takes kube-router's rules off a node. They outlast kube-router, so that its restart opens nothing. */
export function policySweeper(plan: ComponentPlan): object {
  const command = ["sh", "-c", scriptText("cluster/add-ons/in-pods/sweep-policies")];
  return { containers: [{ ...firewallContainer(plan), command }], volumes };
}

const verbs = ["get", "list", "watch"];
const RULES = [
  { apiGroups: [""], resources: ["namespaces", "nodes", "pods", "services"], verbs },
  { apiGroups: ["discovery.k8s.io"], resources: ["endpointslices"], verbs },
  { apiGroups: ["networking.k8s.io"], resources: ["networkpolicies"], verbs },
];

export const NETWORK_POLICY: OptionalAddOn = {
  argument: "networkPolicy",
  title: "the enforcement of network policies",
  workload: `daemonset/${NAME}`,
  images: (source) => [pinnedImage("kubeRouter", source)],
  objects: (plan) => [...account(NAME, RULES), workload("DaemonSet", NAME, pod(plan))],
};

// The kubelet's flags and fields that the package sets or relies on. model/followed-settings.ts has those that it follows.
import type { Problem } from "../../../validation/problems";
import { under } from "../../../validation/problems";
import { valueAt } from "../../../validation/values";
import { kubeletFieldProblems } from "./kubelet-fields";
import { argumentMayBe, fieldProblems, flagProblems, isFalse, only, type Rule } from "./rules";

const SOCKET = "/run/containerd/containerd.sock";

const ours = (instead: string, ...names: string[]): Rule => ({
  names,
  otherwise: `which this package sets: ${instead}`,
});
const isPool = (args: unknown): boolean => valueAt(args, ["cluster"]) !== undefined;

function mayLeaveCertificatesUnsigned(args: unknown): boolean {
  if (isPool(args)) return argumentMayBe(args, ["cluster", "signKubeletCertificates"], (signs) => signs === false);
  return (
    argumentMayBe(args, ["signKubeletCertificates"], (signs) => signs === false) ||
    argumentMayBe(args, ["externalCloudProvider"], (external) => external === true)
  );
}

/** Each of these is a flag and a field too. No flag has a field's name, nor the other way round, but for `port`. */
const FLAGS_AND_FIELDS: Rule[] = [
  {
    names: ["container-runtime-endpoint", "containerRuntimeEndpoint"],
    works: (value) => [SOCKET, `/var${SOCKET}`].includes(value.replace(/^unix:\/\//, "")),
    otherwise: "but pods are pulled, checked and wiped through our containerd: remove it",
  },
  {
    names: ["register-node", "registerNode"],
    works: (value) => !isFalse(value),
    otherwise: "but a join waits for the kubelet to register: remove it",
  },
  {
    names: ["pod-manifest-path", "staticPodPath"],
    works: (value, args) => isPool(args) || only("/etc/kubernetes/manifests")(value),
    otherwise: "so the control plane's own pods would stop: put yours in /etc/kubernetes/manifests with files",
  },
  {
    names: ["port"],
    works: (value, args) => value === "10250" || mayLeaveCertificatesUnsigned(args),
    otherwise:
      "but a run waits for a signed certificate on port 10250: remove it, or set signKubeletCertificates to false",
  },
  {
    names: ["rotate-server-certificates", "serverTLSBootstrap"],
    works: (value, args) => !isFalse(value) || mayLeaveCertificatesUnsigned(args),
    otherwise: "but a run waits for a signed certificate: set signKubeletCertificates to false",
  },
];

export const KUBELET_FLAG_RULES: Rule[] = [
  ours("use nodeIP or nodeSubnet", "node-ip"),
  ours("a Node's name is its key in nodes", "hostname-override"),
  ours("use providerID", "provider-id"),
  ours("use kubelet.config", "config", "config-dir"),
  ours("remove it", "kubeconfig", "bootstrap-kubeconfig"),
  ours("use registries", "image-credential-provider-config", "image-credential-provider-bin-dir"),
  {
    names: ["healthz-port"],
    works: only("10248"),
    otherwise: "which the health checks would not follow: use kubelet.config.healthzPort",
  },
  {
    names: ["healthz-bind-address"],
    works: only("127.0.0.1", "0.0.0.0", "::"),
    otherwise: "which the health checks would not follow: use kubelet.config.healthzBindAddress",
  },
  ...FLAGS_AND_FIELDS,
];

export const KUBELET_FIELD_RULES: Rule[] = [
  {
    names: ["healthzPort"],
    works: (value) => value !== "0",
    otherwise: "but each restart is proved through that port: remove it",
  },
  ...FLAGS_AND_FIELDS,
];

/** `kubelet` is a component's or a node's, and `args` the component's. */
export function kubeletProblems(kubelet: unknown, args: unknown): Problem[] {
  const config = valueAt(kubelet, ["config"]);
  return [
    ...under(["extraArgs"], flagProblems(valueAt(kubelet, ["extraArgs"]), KUBELET_FLAG_RULES, args)),
    ...under(["config"], [...kubeletFieldProblems(config), ...fieldProblems(config, KUBELET_FIELD_RULES, args)]),
  ];
}

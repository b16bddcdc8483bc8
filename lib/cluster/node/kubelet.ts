import type { RenderedRegistries } from "../../registry/node-files";
import { minorOf } from "../../releases/versions";
import { joinHostPort } from "../../text/host-port";
import { toUnit, toYaml, unitArgument } from "../../text/serialize";
import { merge } from "../../validation/values";
import { hardeningOfKubelet, isHardened } from "../hardening/cis";
import type { NodePlan } from "../plan/plan";
import { kubeletVersion } from "../plan/plan";
import { CONFIG, file, type ManagedFile, UNITS } from "./files";

/** A drop-in over kubeadm's own file, so that it differs by node and survives kubeadm's upgrades. */
export function kubeletConfiguration(plan: NodePlan): Record<string, unknown> {
  const { cluster, node } = plan;
  const ours = {
    serverTLSBootstrap: cluster.signKubeletCertificates,
    providerID: node.providerID,
    ...hardeningOfKubelet(plan),
  };
  return {
    ...merge(ours, node.kubelet?.config),
    apiVersion: "kubelet.config.k8s.io/v1beta1",
    kind: "KubeletConfiguration",
  };
}

export function allowsCgroupV1(plan: NodePlan): boolean {
  return !(kubeletConfiguration(plan).failCgroupV1 ?? minorOf(kubeletVersion(plan)) >= 35);
}

export function kubeletHealthUrl(plan: NodePlan): string {
  const { healthzBindAddress = "127.0.0.1", healthzPort = 10248 } = kubeletConfiguration(plan);
  return `http://${joinHostPort(String(healthzBindAddress), Number(healthzPort))}/healthz`;
}

const UNIT = toUnit({
  Unit: {
    Description: "The Kubernetes node agent",
    Wants: ["network-online.target", "containerd.service"],
    After: ["network-online.target", "containerd.service", "swap.target"],
    StartLimitIntervalSec: "0",
  },
  Service: { Restart: "always", RestartSec: "2" },
  Install: { WantedBy: "multi-user.target" },
});

/** In a drop-in, so that it also wins over the one that a distribution's kubeadm package brings. */
function commandLine(plan: NodePlan, hasPlugins: boolean): string {
  const flags = [
    "--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf",
    "--kubeconfig=/etc/kubernetes/kubelet.conf",
    "--config=/var/lib/kubelet/config.yaml",
    `--config-dir=${CONFIG}/kubelet.conf.d`,
    "$KUBELET_KUBEADM_ARGS",
    `--hostname-override=${plan.name}`,
    // biome-ignore lint/suspicious/noTemplateCurlyInString: systemd expands this one
    "--node-ip=${NODE_IP}",
    ...(plan.cluster.externalCloudProvider ? ["--cloud-provider=external"] : []),
    ...(hasPlugins
      ? [
          `--image-credential-provider-config=${CONFIG}/credential-providers.yaml`,
          `--image-credential-provider-bin-dir=${CONFIG}/credential-providers`,
        ]
      : []),
    ...(plan.node.kubelet?.extraArgs ?? []).map(({ name, value }) => unitArgument(`--${name}=${value}`)),
  ];
  return toUnit({
    Service: {
      EnvironmentFile: ["-/var/lib/kubelet/kubeadm-flags.env", `${CONFIG}/node.env`],
      ExecStartPre: [
        // At every start, so swap stays off after a reboot however it is set up, and comes back after a wipe.
        ...(kubeletConfiguration(plan).failSwapOn === false ? [] : ["-/sbin/swapoff -a"]),
        // kubeadm writes it for all to read.
        ...(isHardened(plan) ? ["-/bin/chmod 600 /var/lib/kubelet/config.yaml"] : []),
      ],
      ExecStart: ["", `/usr/local/bin/kubelet ${flags.join(" ")}`],
    },
  });
}

export function kubeletFiles(plan: NodePlan, { credentialProviderConfig: plugins }: RenderedRegistries): ManagedFile[] {
  const mode = isHardened(plan) ? "600" : "644";
  return [
    file("kubelet", `${UNITS}/kubelet.service`, UNIT, mode),
    file(
      "kubelet",
      `${UNITS}/kubelet.service.d/90-pulumi-kubeadm.conf`,
      commandLine(plan, plugins !== undefined),
      mode,
    ),
    file("kubelet", `${CONFIG}/kubelet.conf.d/50-node.conf`, toYaml(kubeletConfiguration(plan)), "600"),
    ...(plugins === undefined ? [] : [file("kubelet", `${CONFIG}/credential-providers.yaml`, plugins, "600")]),
  ];
}

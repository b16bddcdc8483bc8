import type { RenderedRegistries } from "../../registry/node-files";
import { renderRegistries } from "../../registry/node-files";
import type { Arch } from "../../releases/artifacts";
import { endpointKindOf } from "../endpoint/catalog";
import { hardeningFiles } from "../hardening/cis";
import type { NodePlan } from "../plan/plan";
import { virtualIPFiles } from "../virtual-ip/files";
import { containerdFiles } from "./containerd";
import type { ManagedFile } from "./files";
import { hostFiles, httpProxyEnvironment } from "./host";
import { kubeadmFiles } from "./kubeadm";
import { kubeletFiles } from "./kubelet";

export function registriesOf(plan: NodePlan, arch: Arch = "amd64"): RenderedRegistries {
  const { registries = [], downloadMirror } = plan.args;
  return renderRegistries(registries, { arch, downloadMirror, proxy: httpProxyEnvironment(plan) });
}

/** Every file that is rendered for a node. */
export function managedFiles(plan: NodePlan): ManagedFile[] {
  const registries = registriesOf(plan);
  return [
    ...hostFiles(plan),
    ...containerdFiles(plan, registries),
    ...kubeletFiles(plan, registries),
    ...endpointKindOf(plan.cluster).files(plan),
    ...virtualIPFiles(plan),
    ...kubeadmFiles(plan),
    ...hardeningFiles(plan),
  ];
}

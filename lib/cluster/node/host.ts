import { timeoutFactorOf } from "../../ssh/target";
import { toUnit, toYaml } from "../../text/serialize";
import { cleanKey } from "../../validation/pem";
import { DEFAULTS } from "../plan/defaults";
import { valuesOf } from "../plan/families";
import { containerdRoot, kubeletFolders } from "../plan/followed-settings";
import type { NodePlan } from "../plan/plan";
import { CONFIG, CRI_SOCKET, file, type ManagedFile, UNITS } from "./files";
import { timerFiles } from "./timers";

/** One certificate each, because Debian's store takes only the first of a file. */
export function trustedCAs({ args }: NodePlan): string[] {
  const blocks = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----\n/g;
  return (args.trustedCAs ?? []).flatMap((pem) => cleanKey(pem).match(blocks) ?? []);
}

/** A credential plugin asks here for the machine's own role, which no proxy can answer for. */
const INSTANCE_METADATA = "169.254.169.254";

/** For whatever downloads. Nothing that talks to the cluster gets it. */
export function httpProxyEnvironment({ args, cluster }: NodePlan): Record<string, string> {
  if (!args.httpProxy) return {};
  const { url, noProxy = [] } = args.httpProxy;
  const own = [
    "localhost",
    "127.0.0.1",
    "::1",
    INSTANCE_METADATA,
    cluster.apiHost,
    cluster.podSubnet,
    cluster.serviceSubnet,
  ];
  const direct = [
    ...own,
    ...(args.nodeSubnet ? valuesOf(args.nodeSubnet) : []),
    ".svc",
    `.${cluster.dnsDomain}`,
    ...noProxy,
  ];
  return { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: [...new Set(direct)].join(",") };
}

const SYSCTLS = ["net.ipv4.ip_forward", "net.bridge.bridge-nf-call-iptables", "net.bridge.bridge-nf-call-ip6tables"];

/** A disk that fstab marks `nofail` is not waited for, and etcd would start on the empty folder beneath it. */
function diskFiles(plan: NodePlan): ManagedFile[] {
  const folders = {
    containerd: [containerdRoot(plan)],
    kubelet: [kubeletFolders(plan).root, ...(plan.role === "worker" ? [] : ["/var/lib/etcd"])],
  };
  return Object.entries(folders).map(([unit, paths]) => {
    const RequiresMountsFor = paths.map((path) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("%", "%%")}"`);
    return file(
      "tools",
      `${UNITS}/${unit}.service.d/80-pulumi-kubeadm-disks.conf`,
      toUnit({ Unit: { RequiresMountsFor } }),
    );
  });
}

/** A script as an editor on Windows may have saved it. */
function script(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

/** The kernel's settings for the next boot, the timers, and the user's own files and scripts. */
export function hostFiles(plan: NodePlan): ManagedFile[] {
  const { files = {} } = plan.node;
  const { preKubeadmCommands = [], maintenance, etcdBackup } = plan.args;
  return [
    file("tools", "/etc/modules-load.d/pulumi-kubeadm.conf", "overlay\nbr_netfilter\n"),
    // Named to come after 99-sysctl.conf, where hardening guides turn forwarding off.
    file("tools", "/etc/sysctl.d/zz-pulumi-kubeadm.conf", SYSCTLS.map((name) => `${name} = 1\n`).join("")),
    file(
      "tools",
      "/etc/crictl.yaml",
      toYaml({ "runtime-endpoint": CRI_SOCKET, timeout: 10 * timeoutFactorOf(plan.args) }),
    ),
    ...timerFiles(plan),
    ...diskFiles(plan),
    ...(etcdBackup?.afterSnapshot
      ? [file("tools", `${CONFIG}/after-snapshot`, script(etcdBackup.afterSnapshot), "600")]
      : []),
    ...Object.entries(files).map(([path, { content, mode = DEFAULTS.fileMode }]) => file("files", path, content, mode)),
    ...preKubeadmCommands.map((text, index) =>
      file("commands", `${CONFIG}/pre-kubeadm/${String(index).padStart(4, "0")}`, script(text), "600"),
    ),
    file("maintenance", "/script", script(maintenance?.script ?? ""), "600"),
  ];
}

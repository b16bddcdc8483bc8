// What Kubespray's variables say of the control plane's programs.

import { append, type Draft } from "../draft";
import { addAuditLog } from "../tools/audit-log";
import { addFlags, enablePlugins, unless } from "../tools/common";
import type { Ask } from "./hosts";

/** For each static pod, its name in the variables of flags and feature gates, and in that of volumes. */
const NAMES = {
  apiServer: ["apiserver", "apiserver"],
  controllerManager: ["controller", "controller_manager"],
  scheduler: ["scheduler", "scheduler"],
};
const OIDC = ["client_id", "ca_file", "username_claim", "username_prefix", "groups_claim", "groups_prefix"];

export function mapStaticPods(draft: Draft, ask: Ask): void {
  const { controlPlane } = draft;
  const joined = (...names: string[]): string | undefined =>
    names.flatMap((name) => ask(name).texts()).join(",") || undefined;
  for (const [pod, [name, volumesName]] of Object.entries(NAMES)) {
    addFlags(controlPlane, pod, ask(`kube_kubeadm_${name}_extra_args`).textMap());
    addFlags(controlPlane, pod, {
      "feature-gates": joined(`kube_${name}_feature_gates`) ?? joined("kube_feature_gates"),
    });
    const volumes = ask(`${volumesName}_extra_volumes`)
      .items()
      .map((volume) => ({
        name: volume.at("name").text(),
        hostPath: volume.at("hostPath").text(),
        mountPath: volume.at("mountPath").text(),
        readOnly: unless(true, volume.at("readOnly").isOn() ?? !volume.at("writable").isOn()),
      }));
    append(controlPlane, `${pod}.extraVolumes`, volumes);
  }
  addFlags(controlPlane, "apiServer", {
    "service-node-port-range": unless("30000-32767", ask("kube_apiserver_node_port_range").text()),
    "event-ttl": unless("1h0m0s", ask("event_ttl_duration").text()),
    "disable-admission-plugins": joined("kube_apiserver_disable_admission_plugins"),
    "tls-min-version": ask("tls_min_version").text(),
    "tls-cipher-suites": joined("tls_cipher_suites"),
  });
  enablePlugins(draft, ask("kube_apiserver_enable_admission_plugins").texts());
  addFlags(controlPlane, "etcd", { "quota-backend-bytes": ask("etcd_quota_backend_bytes").text() });
  if (ask("kube_encrypt_secret_data").isOn()) {
    draft.notes.push("Kubespray encrypts Secrets with a file of its own. A new cluster gets a new key.");
  }
  if (ask("kube_oidc_auth").isOn()) {
    const flags = OIDC.map((name) => [`oidc-${name.replace("_", "-")}`, ask(`kube_oidc_${name}`).text()]);
    addFlags(controlPlane, "apiServer", {
      "oidc-issuer-url": ask("kube_oidc_url").text(),
      ...Object.fromEntries(flags),
    });
  }
  if (!ask("kubernetes_audit").isOn()) return;
  addAuditLog(draft, {
    policy: undefined,
    path: ask("audit_log_path").text() ?? "/var/log/audit/kube-apiserver-audit.log",
    limits: {
      maxage: ask("audit_log_maxage").number() ?? 30,
      maxbackup: ask("audit_log_maxbackups").number() ?? 10,
      maxsize: ask("audit_log_maxsize").number() ?? 100,
    },
  });
}

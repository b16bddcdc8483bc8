// What `hardening: "cis"` sets. The user's own flags and kubelet settings win over these.

import { toYaml } from "../../text/serialize";
import type { ManagedFile } from "../node/files";
import { CONFIG, file } from "../node/files";
import type { ComponentPlan } from "../plan/plan";

const FOLDER = `${CONFIG}/hardening`;
const AUDIT_FOLDER = "/var/log/kubernetes/audit";
const HEALTH_PATHS = ["/healthz", "/livez", "/readyz"];

/** For TLS 1.2: forward secrecy, and no CBC. */
const CIPHERS = ["ECDSA", "RSA"].flatMap((key) =>
  ["AES_128_GCM_SHA256", "AES_256_GCM_SHA384", "CHACHA20_POLY1305"].map((cipher) => `TLS_ECDHE_${key}_WITH_${cipher}`),
);

export const isHardened = ({ cluster }: Pick<ComponentPlan, "cluster">): boolean => cluster.hardening === "cis";

type Pod = "apiServer" | "controllerManager" | "scheduler";

const FLAGS: Record<Pod, Record<string, string>> = {
  apiServer: {
    profiling: "false",
    "audit-policy-file": `${FOLDER}/audit-policy.yaml`,
    "audit-log-path": `${AUDIT_FOLDER}/audit.log`,
    "audit-log-maxage": "30",
    "audit-log-maxbackup": "10",
    "audit-log-maxsize": "100",
    "admission-control-config-file": `${FOLDER}/admission.yaml`,
    "authentication-config": `${FOLDER}/authentication.yaml`,
    "kubelet-certificate-authority": "/etc/kubernetes/pki/ca.crt",
    "service-account-extend-token-expiration": "false",
    "tls-cipher-suites": CIPHERS.join(","),
  },
  controllerManager: { profiling: "false" },
  scheduler: { profiling: "false" },
};

export const hardeningFlags = (plan: ComponentPlan, pod: Pod): Record<string, string> =>
  isHardened(plan) ? FLAGS[pod] : {};

/** The API server's. A user who has the audit log's folder mounted already keeps that mount. */
export function hardeningVolumes(plan: ComponentPlan): object[] {
  const mounted = plan.args.apiServer?.extraVolumes?.map(({ mountPath }) => mountPath.replace(/\/$/, "")) ?? [];
  const volumes = [
    { name: "pulumi-kubeadm-hardening", hostPath: FOLDER, mountPath: FOLDER, readOnly: true },
    { name: "pulumi-kubeadm-audit", hostPath: AUDIT_FOLDER, mountPath: AUDIT_FOLDER, readOnly: false },
  ].map((volume) => ({ ...volume, pathType: "DirectoryOrCreate" }));
  return isHardened(plan) ? volumes.filter(({ mountPath }) => !mounted.includes(mountPath)) : [];
}

export function hardeningOfKubelet(plan: ComponentPlan): object {
  return isHardened(plan) ? { seccompDefault: true, tlsCipherSuites: CIPHERS } : {};
}

/** Who did what to which object. No body is logged, since any may hold a secret. */
const AUDIT_POLICY = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  omitStages: ["RequestReceived"],
  rules: [
    { level: "None", nonResourceURLs: HEALTH_PATHS.map((path) => `${path}*`) },
    {
      level: "None",
      users: ["system:apiserver", "system:kube-controller-manager", "system:kube-scheduler"],
      resources: [{ group: "coordination.k8s.io" }],
    },
    { level: "None", userGroups: ["system:nodes"], resources: [{ group: "coordination.k8s.io" }] },
    { level: "Metadata" },
  ],
};

/** "restricted" would stop most running workloads at their next restart, so it only warns. */
const ADMISSION = {
  apiVersion: "apiserver.config.k8s.io/v1",
  kind: "AdmissionConfiguration",
  plugins: [
    {
      name: "PodSecurity",
      configuration: {
        apiVersion: "pod-security.admission.config.k8s.io/v1",
        kind: "PodSecurityConfiguration",
        defaults: { enforce: "baseline", warn: "restricted", audit: "restricted" },
        exemptions: { namespaces: ["kube-system"] },
      },
    },
  ],
};

const AUTHENTICATION = {
  apiVersion: "apiserver.config.k8s.io/v1",
  kind: "AuthenticationConfiguration",
  anonymous: { enabled: true, conditions: HEALTH_PATHS.map((path) => ({ path })) },
};

export function hardeningFiles(plan: ComponentPlan): ManagedFile[] {
  if (!isHardened(plan) || plan.role === "worker") return [];
  const documents = { "audit-policy": AUDIT_POLICY, admission: ADMISSION, authentication: AUTHENTICATION };
  return Object.entries(documents).map(([name, document]) =>
    file("files", `${FOLDER}/${name}.yaml`, toYaml(document), "600"),
  );
}

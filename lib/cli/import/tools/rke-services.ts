// The `services` of RKE1's cluster.yml: the control plane's programs, the kubelet and etcd's backups.

import { type Args, append, type Draft, put } from "../draft";
import type { Entry } from "../files/entry";
import { Lookup } from "../lookup";
import { addAuditLog } from "./audit-log";
import { addFlags, enablePlugins, unless } from "./common";
import { WHY } from "./reasons";

const STATIC_PODS = {
  "kube-api": "apiServer",
  "kube-controller": "controllerManager",
  scheduler: "scheduler",
  etcd: "etcd",
};
/** Rancher's own files spell these two with an underscore, which RKE1 passes over. */
const IGNORED = ["kube_api", "kube_controller"];

export function mapServices(draft: Draft, services: Entry): void {
  const { controlPlane, shared } = draft;
  for (const [service, pod] of Object.entries(STATIC_PODS)) {
    mapFlags(controlPlane, pod, services.at(service));
    append(controlPlane, `${pod}.extraVolumes`, services.at(service, "extra_binds").texts().map(volumeOf));
  }
  for (const name of IGNORED)
    services.at(name).leave("RKE1 reads this name only with a dash. Rename it and import again.");
  const [api, controller, kubelet] = [services.at("kube-api"), services.at("kube-controller"), services.at("kubelet")];
  // A flag in extra_args wins over the key, and is how dual-stack was first set.
  const rangeOf = (service: Entry, key: string): string | undefined => {
    const flag = service.at("extra_args", key.replaceAll("_", "-"));
    if (flag.isGiven) service.at(key).leave("A flag in extra_args overrides this, and its value was taken.");
    return (flag.isGiven ? flag : service.at(key)).text();
  };
  const [range, second] = [api, controller].map((service) => rangeOf(service, "service_cluster_ip_range"));
  if (range && second && range !== second)
    draft.notes.push("Services have two ranges, and the API server's was taken.");
  controlPlane.podSubnet = rangeOf(controller, "cluster_cidr") ?? "10.42.0.0/16";
  controlPlane.serviceSubnet = range ?? second ?? "10.43.0.0/16";
  put(controlPlane, "dnsDomain", kubelet.at("cluster_domain").text());
  mapApiServer(draft, api);
  mapFlags(shared, "kubelet", kubelet);
  const mode = services.at("kubeproxy", "extra_args", "proxy-mode");
  put(controlPlane, "kubeProxyMode", mode.value === "ipvs" ? mode.leave(WHY.ipvs) : mode.text());
  mapBackups(draft, services.at("etcd"));
}

/** The ranges of pods and Services have arguments of their own. */
function mapFlags(args: Args, program: string, service: Entry): void {
  const { "cluster-cidr": _pods, "service-cluster-ip-range": _services, ...flags } = service.at("extra_args").textMap();
  addFlags(args, program, flags);
  for (const [name, values] of service.at("extra_args_array").entries()) {
    for (const value of values.texts()) addFlags(args, program, { [name]: value });
  }
}

/** Docker's bind: host:container[:options]. */
function volumeOf(bind: string, index: number): Args {
  const [hostPath, mountPath = hostPath, options = ""] = bind.split(":");
  return { name: `bind-${index + 1}`, hostPath, mountPath, readOnly: options.split(",").includes("ro") && undefined };
}

function mapApiServer(draft: Draft, api: Entry): void {
  const ports = unless("30000-32767", api.at("service_node_port_range").text());
  addFlags(draft.controlPlane, "apiServer", { "service-node-port-range": ports });
  if (api.at("always_pull_images").isOn()) enablePlugins(draft, ["AlwaysPullImages"]);
  // A new cluster encrypts its Secrets in any case.
  api.at("secrets_encryption_config", "enabled").take();
  if (!api.at("audit_log", "enabled").isOn()) return;
  const audit = api.at("audit_log", "configuration");
  const policy = audit.at("policy").data();
  addAuditLog(draft, {
    policy: policy === undefined ? undefined : JSON.stringify(policy),
    path: audit.at("path").text() ?? "/var/log/kube-audit/audit-log.json",
    limits: {
      maxage: audit.at("max_age").number() ?? 30,
      maxbackup: audit.at("max_backup").number() ?? 10,
      maxsize: audit.at("max_size").number() ?? 100,
      format: unless("json", audit.at("format").text()),
    },
  });
}

/** RKE1 takes snapshots unless it is told not to. `creation` and `retention` are its older way to say when. */
function mapBackups(draft: Draft, etcd: Entry): void {
  const backup = etcd.at("backup_config");
  const isOn = backup.isGiven ? backup.at("enabled").isOn() : etcd.at("snapshot").isOn();
  if (isOn === false) {
    for (const [key, entry] of backup.entries())
      if (key !== "enabled") entry.leave("Backups are off. To have them, set etcdBackup.");
    return;
  }
  const hoursOf = (key: string, usual: number): number => {
    const hours = /^(\d+)h(0m0s)?$/.exec(String(etcd.at(key).value))?.[1];
    return hours && etcd.at(key).take() ? Number(hours) || usual : usual;
  };
  const hours = backup.isGiven ? backup.at("interval_hours").number() || 12 : hoursOf("creation", 12);
  const keep = backup.isGiven ? backup.at("retention").number() || 6 : Math.ceil(hoursOf("retention", 72) / hours);
  if (24 % hours !== 0)
    draft.notes.push(`Backups came every ${hours} hours. etcdBackup.schedule starts anew each day.`);
  draft.controlPlane.etcdBackup = { schedule: hours >= 24 ? "daily" : `00/${hours}:00`, keep };
  const s3 = backup.at("s3backupconfig");
  const bucket = s3.at("bucket_name").text();
  if (bucket === undefined) return;
  const endpoint = unless("s3.amazonaws.com", s3.at("endpoint").text());
  put(draft.controlPlane, "etcdBackup.s3", {
    bucket,
    endpoint: endpoint?.includes("://") ? endpoint : endpoint && `https://${endpoint}`,
    region: s3.at("region").text(),
    prefix: s3.at("folder").text(),
    accessKeyId: s3.at("access_key").secret(),
    secretAccessKey: s3.at("secret_key").secret(),
  });
  put(
    draft.controlPlane,
    "etcdBackup.ageKey",
    new Lookup("secret", "ageKey", "a new key from age-keygen, to encrypt backups"),
  );
}

import { createHash } from "node:crypto";
import { REGISTRY_HOSTS_DIR, type RenderedRegistries } from "../../registry/node-files";
import { toEnvironmentFile, toToml, toUnit } from "../../text/serialize";
import { merge } from "../../validation/values";
import type { NodePlan } from "../plan/plan";
import { CONFIG, file, type ManagedFile, UNITS } from "./files";
import { httpProxyEnvironment, trustedCAs } from "./host";

/** Where GPU toolkits and the like add their runtimes. */
const DROP_INS = "/etc/containerd/conf.d/*.toml";

/** The whole configuration, but for the pause image, which `prepare` adds once kubeadm has named it. */
function configuration({ args }: NodePlan, registries: RenderedRegistries): string {
  const logins = Object.entries(registries.containerdAuth).map(([host, auth]) => [host, { auth }]);
  const ours = {
    version: 3,
    plugins: {
      "io.containerd.cri.v1.images": {
        // The transfer service would use neither `configs` nor the credentials of our own pulls in the same way.
        use_local_image_pull: true,
        registry: {
          config_path: REGISTRY_HOSTS_DIR,
          ...(logins.length > 0 && { configs: Object.fromEntries(logins) }),
        },
      },
      "io.containerd.cri.v1.runtime": {
        containerd: { runtimes: { runc: { runtime_type: "io.containerd.runc.v2", options: { SystemdCgroup: true } } } },
      },
    },
  };
  const imports = [...new Set([DROP_INS, ...[args.containerdConfig?.imports ?? []].flat()])];
  return toToml(merge(ours, { ...args.containerdConfig, imports }));
}

const UNIT = toUnit({
  Unit: { Description: "containerd", After: ["network.target", "local-fs.target"], StartLimitIntervalSec: "0" },
  Service: {
    Type: "notify",
    Environment: "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    EnvironmentFile: `${CONFIG}/containerd.env`,
    ExecStart: "/usr/local/bin/containerd",
    Restart: "always",
    RestartSec: "2",
    // Containers outlive the daemon, and their cgroups are its own business.
    KillMode: "process",
    Delegate: "yes",
    TasksMax: "infinity",
    LimitNOFILE: "1048576",
    OOMScoreAdjust: "-999",
  },
  Install: { WantedBy: "multi-user.target" },
});

export function containerdFiles(plan: NodePlan, registries: RenderedRegistries): ManagedFile[] {
  // containerd reads the host's CAs once. Their digest makes a new one a change to its group.
  const trust = createHash("sha256").update(trustedCAs(plan).join("")).digest("hex");
  return [
    file("containerd", "/etc/containerd/config.toml", configuration(plan, registries), "600"),
    file(
      "containerd",
      `${CONFIG}/containerd.env`,
      `# ${trust}\n${toEnvironmentFile(httpProxyEnvironment(plan))}`,
      "600",
    ),
    file("containerd", `${UNITS}/containerd.service`, UNIT),
    ...Object.entries(registries.hostFiles).map(([path, text]) => file("registry", path, text)),
  ];
}

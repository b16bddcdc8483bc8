// A change to one of these files restarts something on every node of every cluster that updates the package.
import { expect, it } from "vitest";
import { managedFiles } from "../../../lib/steps/prepare";
import { controlPlaneNode, workerNode } from "./plans";

const plans = {
  "control-plane": controlPlaneNode({
    certSANs: ["api.example.com"],
    apiServer: {
      extraArgs: [{ name: "audit-log-path", value: "/var/log/kubernetes/audit.log" }],
      extraVolumes: [
        { name: "audit", hostPath: "/var/log/kubernetes", mountPath: "/var/log/kubernetes", readOnly: false },
      ],
    },
  }),
  worker: workerNode(
    { httpProxy: { url: "http://proxy.example.com:3128" }, kubelet: { config: { maxPods: 200 } } },
    { taints: [{ key: "gpu", value: "yes", effect: "NoSchedule" }], providerID: "aws:///eu-west-1a/i-0123" },
  ),
};

const cases = Object.keys(plans).flatMap((role) =>
  ["kubeadm", "kubelet", "containerd", "proxy"].map((group) => [group, role]),
);

it.each(cases)("renders the %s files of a %s node", async (group, role) => {
  const files = managedFiles(plans[role]).filter((file) => file.group === group);
  const text = files.map(({ path, mode, text }) => `==> ${path} (${mode}) <==\n${text}`).join("\n");
  await expect(text).toMatchFileSnapshot(`golden/${role}/${group}.txt`);
});

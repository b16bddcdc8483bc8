import { expect, it } from "vitest";
import { parse } from "yaml";
import { clusterConfiguration } from "../../../lib/cluster/node/kubeadm";
import { controlPlaneProblems } from "../../../lib/cluster/validate/control-plane";
import { lines } from "../arguments/arguments";
import { controlPlaneNode, fileOf } from "./plans";

const pod = (pathType) => ({ extraVolumes: [{ name: "a", hostPath: "/a", mountPath: "/b", pathType }] });
const problems = (args) => lines(controlPlaneProblems({ version: "1.37.3", nodes: { a: { host: "a" } }, ...args }));

it.each(["apiServer", "controllerManager", "scheduler"])("hands a pathType of %s to kubeadm", (name) => {
  const args = { [name]: pod("DirectoryOrCreate") };
  expect(problems(args)).toEqual([]);
  expect(clusterConfiguration(controlPlaneNode(args))[name].extraVolumes[0].pathType).toBe("DirectoryOrCreate");
});

it("puts a pathType of etcd into its patch, and none where none is given", () => {
  const hostPath = (etcd) => parse(fileOf(controlPlaneNode({ etcd }), "etcd0+strategic.yaml")).spec.volumes[0].hostPath;
  expect(problems({ etcd: pod("File") })).toEqual([]);
  expect(hostPath(pod("File"))).toEqual({ path: "/a", type: "File" });
  expect(hostPath(pod(undefined))).toEqual({ path: "/a" });
});

it("refuses a pathType that Kubernetes does not have", () => {
  expect(problems({ etcd: pod("Folder") })).toEqual([expect.stringContaining("must be one of DirectoryOrCreate")]);
});

import { expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { controlPlaneNode, fileOf, workerNode } from "./plans";

const timeoutsIn = (plan, name) => parseAllDocuments(fileOf(plan, name)).at(-1).toJS().timeouts;

it.each(["/kubeadm.yaml", "/join.yaml", "/upgrade.yaml"])("multiplies kubeadm's limits in %s", (name) => {
  expect(timeoutsIn(controlPlaneNode({ timeoutFactor: 3 }), name)).toMatchObject({
    kubernetesAPICall: "3m",
    controlPlaneComponentHealthCheck: "12m",
  });
});

it("multiplies SSH's default limits, and keeps the user's", () => {
  expect(workerNode({ timeoutFactor: 3, ssh: { dialErrorLimit: 2 } }).node.ssh).toEqual({
    dialErrorLimit: 2,
    perDialTimeout: 15,
  });
});

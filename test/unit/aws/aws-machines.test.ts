import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { AwsMachines, generateAwsMachines, loadAwsMachines, writeAwsMachines } from "../../../lib/aws";
import { UNKNOWN } from "../../../lib/validation/values";
import { AMI, anyMachines, machine, pool, scratch } from "./fixtures";
import { MockStack } from "./stack";

const subnetIds = { a: "subnet-a", b: "subnet-b", 1: "subnet-1", no: "subnet-no" };
const site = { subnetIds, securityGroupIds: ["sg-1"], keyName: "ops" };
const targetGroupArns = { api: "arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/api/1" };
const group = (machines, args = {}) => new AwsMachines("pool", { ...site, machines, ...args });
const nodes = (machines, args) => () => group(machines, args).nodes;

describe("resources", () => {
  it("keeps the names and types of its children", async () => {
    const { resources } = await new MockStack().up(nodes({ w1: machine }, { targetGroupArns }));
    expect(Object.keys(resources).sort()).toEqual([
      "AwsMachines pool",
      "Instance pool/w1",
      "InstanceProfile pool",
      "Role pool",
      "RolePolicy pool",
      "TargetGroupAttachment pool/w1/api",
    ]);
    expect(resources["AwsMachines pool"].type).toBe("pulumi-kubeadm:index:AwsMachines");
    expect(resources["TargetGroupAttachment pool/w1/api"].inputs).toEqual({
      targetGroupArn: targetGroupArns.api,
      targetId: "i-1",
    });
  });

  it("launches with an encrypted gp3 root, IMDSv2 and every tag", async () => {
    const w1 = { ...machine, subnet: "b", userData: "#cloud-config\n", tags: { team: "shop" } };
    const args = { clusterName: pulumi.output("prod"), tags: { team: "ops", env: pulumi.output("live") } };
    const { resources } = await new MockStack().up(nodes({ w1 }, args));
    const tags = { Name: "w1", team: "shop", env: "live", "kubernetes.io/cluster/prod": "owned" };
    expect(resources["Instance pool/w1"].inputs).toEqual({
      ami: AMI,
      instanceType: "m7i.large",
      subnetId: "subnet-b",
      keyName: "ops",
      associatePublicIpAddress: false,
      userDataBase64: "I2Nsb3VkLWNvbmZpZwo=",
      vpcSecurityGroupIds: ["sg-1"],
      iamInstanceProfile: "pool-0a1b",
      metadataOptions: { httpEndpoint: "enabled", httpTokens: "required", httpPutResponseHopLimit: 1 },
      rootBlockDevice: { volumeType: "gp3", volumeSize: 50, encrypted: true, deleteOnTermination: true, tags },
      tags,
    });
  });

  it("makes a role that only pulls from ECR, before any instance", async () => {
    const { resources, result } = await new MockStack().up(() => group({ w1: machine }).roleName);
    expect(result).toBe("pool-0a1b");
    expect(JSON.parse(resources["RolePolicy pool"].inputs.policy).Statement).toEqual([
      {
        Effect: "Allow",
        Action: ["ecr:GetAuthorizationToken", "ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"],
        Resource: "*",
      },
    ]);
    expect(resources["InstanceProfile pool"].dependsOn).toContain("RolePolicy pool");
    expect(resources["Instance pool/w1"].dependsOn).toContain("InstanceProfile pool");
  });

  it("makes no role beside the user's profile", async () => {
    const { resources, result } = await new MockStack().up(
      () => group({ w1: machine }, { instanceProfile: "ours" }).roleName,
    );
    expect(Object.keys(resources)).toEqual(["AwsMachines pool", "Instance pool/w1"]);
    expect(resources["Instance pool/w1"].inputs.iamInstanceProfile).toBe("ours");
    expect(result).toBeUndefined();
  });

  it("keeps a secret key name secret", async () => {
    const { resources } = await new MockStack().up(nodes({ w1: machine }, { keyName: pulumi.secret("ops") }));
    expect(pulumi.runtime.isRpcSecret(resources["Instance pool/w1"].inputs.keyName)).toBe(true);
  });
});

describe("nodes", () => {
  it("carry the addresses, the IDs and the manifest's settings", async () => {
    const settings = { labels: { disk: "ssd" }, taints: [], offline: true };
    const { result } = await new MockStack().up(nodes({ w1: { ...machine, publicIp: true, ...settings } }));
    expect(result).toStrictEqual({
      w1: { host: "203.0.113.1", nodeIP: "10.0.0.1", id: "i-1", providerID: "aws:///eu-west-1a/i-1", ...settings },
    });
  });

  it("are unknown in the first preview, and stay known when a target group is added", async () => {
    const stack = new MockStack();
    expect((await stack.preview(nodes({ w1: machine }))).result).toStrictEqual({
      w1: { host: UNKNOWN, nodeIP: UNKNOWN, id: UNKNOWN, providerID: UNKNOWN },
    });
    const { result } = await stack.up(nodes({ w1: machine }));
    expect(result.w1.host).toBe("10.0.0.1");
    expect((await stack.preview(nodes({ w1: machine }, { targetGroupArns }))).result).toEqual(result);
  });

  it("make their user depend on their own instance and attachments, and on no other", async () => {
    const { resources } = await new MockStack().up(() => {
      const { host } = group({ w1: machine, w2: machine }, { targetGroupArns }).nodes.w1;
      return new pulumi.CustomResource("test:index:Step", "w1", { host }).urn;
    });
    expect(resources["Step w1"].dependsOn).toEqual(["Instance pool/w1", "TargetGroupAttachment pool/w1/api"]);
  });
});

describe("the three ways in", () => {
  const deployed = async (stack, machines) => {
    const { resources, result, error } = await stack.up(nodes(machines, { targetGroupArns }));
    expect(error).toBe("");
    return { resources, nodes: Object.entries(result).sort(([a], [b]) => a.localeCompare(b)) };
  };

  it("gives the same resources and nodes from code, from the written files and over existing state", async () => {
    const generated = fc.integer({ min: 1, max: 4 }).map((count) => generateAwsMachines({ ...pool, count }));
    const property = fc.asyncProperty(fc.oneof(generated, anyMachines), async (machines) => {
      const [stack, dir] = [new MockStack(), scratch()];
      const first = await deployed(stack, machines);
      writeAwsMachines(dir, machines);
      expect(await deployed(stack, loadAwsMachines(dir))).toStrictEqual(first);
      expect((await stack.preview(nodes(loadAwsMachines(dir), { targetGroupArns }))).error).toBe("");
    });
    await fc.assert(property, { seed: 4, numRuns: 15 });
  });

  it("changes one machine when one file is edited, and drops one when one is deleted", async () => {
    const [stack, dir] = [new MockStack(), scratch()];
    writeAwsMachines(dir, generateAwsMachines(pool));
    const before = await deployed(stack, loadAwsMachines(dir));
    appendFileSync(join(dir, "w-001.yaml"), "rootVolumeGiB: 80\n");
    rmSync(join(dir, "w-002.yaml"));
    const after = await deployed(stack, loadAwsMachines(dir));
    const differing = Object.keys(before.resources).filter(
      (key) => JSON.stringify(before.resources[key]) !== JSON.stringify(after.resources[key]),
    );
    expect(differing.sort()).toEqual([
      "Instance pool/w-001",
      "Instance pool/w-002",
      "TargetGroupAttachment pool/w-002/api",
    ]);
    expect(after.nodes).toEqual([before.nodes[0], before.nodes[2]]);
  });
});

describe("bad arguments", () => {
  it("are all named before the constructor returns", async () => {
    const machines = { W1: machine, w2: { ...machine, subnet: "c" }, w3: { ...machine, ami: pulumi.output(AMI) } };
    let returned = false;
    const { error } = await new MockStack().preview(() => {
      group(machines, { securityGroupIds: [], keyname: "x", instanceProfile: "arn:aws:iam::1:instance-profile/x" });
      returned = true;
    });
    expect(returned).toBe(false);
    expect(error).toContain('AwsMachines "pool" has 6 problems');
    expect(error).toContain("machines.w3.ami decides which resources exist, so it must be a plain value");
    expect(error).toContain('machines.w2.subnet is "c", which is not a key of subnetIds');
  });

  it.each([
    [
      "machines as an Output",
      () => ({ machines: pulumi.output({ w1: machine }) }),
      "machines decides which resources exist, so it must be a plain value",
    ],
    ["no machines", () => ({ machines: undefined }), "machines is required"],
    ["a key missing from an Output", () => ({ subnetIds: pulumi.output({ b: "subnet-b" }) }), "not a key of subnetIds"],
    ["a group's name for its ID", () => ({ securityGroupIds: [pulumi.output("web")] }), 'securityGroupIds[0] is "web"'],
    ["51 tags", () => ({ tags: Object.fromEntries(Array.from({ length: 50 }, (_, i) => [i, ""])) }), "come to 51"],
  ])("create nothing: %s", async (_, args, message) => {
    const { error, resources } = await new MockStack().up(() => group({ w1: machine }, args()).nodes);
    expect(error).toContain(message);
    expect(Object.keys(resources).filter((key) => key !== "AwsMachines pool")).toEqual([]);
  });
});

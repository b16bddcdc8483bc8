import { InstanceProfile } from "@pulumi/aws/iam/instanceProfile";
import { Role } from "@pulumi/aws/iam/role";
import { RolePolicy } from "@pulumi/aws/iam/rolePolicy";
import * as pulumi from "@pulumi/pulumi";
import { IMAGE_ACTIONS, TOKEN_ACTION } from "../registry/plugins/ecr/policy";
import type { AwsMachinesArgs } from "./args";

const PULL_ACTIONS = [TOKEN_ACTION, ...IMAGE_ACTIONS];

const allow = (statement: object): string =>
  JSON.stringify({ Version: "2012-10-17", Statement: [{ Effect: "Allow", ...statement }] });

/** An instance profile whose role may pull from ECR and do nothing else. */
export function createPullProfile(
  name: string,
  tags: AwsMachinesArgs["tags"],
  opts: pulumi.CustomResourceOptions,
): { profileName: pulumi.Output<string>; roleName: pulumi.Output<string> } {
  const assumeRolePolicy = allow({ Action: "sts:AssumeRole", Principal: { Service: "ec2.amazonaws.com" } });
  const role = new Role(name, { assumeRolePolicy, tags }, opts);
  const pull = new RolePolicy(name, { role: role.name, policy: allow({ Action: PULL_ACTIONS, Resource: "*" }) }, opts);
  const profile = new InstanceProfile(name, { role: role.name, tags }, pulumi.mergeOptions(opts, { dependsOn: pull }));
  return { profileName: profile.name, roleName: role.name };
}

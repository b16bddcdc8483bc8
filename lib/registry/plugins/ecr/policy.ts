import type { EcrHost } from "./hosts";

export const TOKEN_ACTION = "ecr:GetAuthorizationToken";
export const IMAGE_ACTIONS = ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"];

/** The least IAM policy that lets a node pull from every repository of a registry, as JSON. */
export function pullPolicy(host: EcrHost): string {
  return JSON.stringify({ Version: "2012-10-17", Statement: statements(host) });
}

// IAM cannot limit the token actions to a resource.
function statements(host: EcrHost): object[] {
  if (host.kind === "public") {
    return [allow(["ecr-public:GetAuthorizationToken", "sts:GetServiceBearerToken"], "*")];
  }
  const repositories = `arn:${host.partition}:ecr:${host.region}:${host.account}:repository/*`;
  return [allow([TOKEN_ACTION], "*"), allow(IMAGE_ACTIONS, repositories)];
}

function allow(actions: string[], resource: string): object {
  return { Effect: "Allow", Action: actions, Resource: resource };
}

import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import type { Network } from "./network";

export interface Balancer {
  dnsName: pulumi.Output<string>;
  targetGroupArns: Record<"api" | "http" | "https", pulumi.Output<string>>;
}

/** One network load balancer: 6443 for the control plane, 80 and 443 for the ingress. */
export function createBalancer(network: Network, securityGroupId: pulumi.Input<string>): Balancer {
  const balancer = new aws.lb.LoadBalancer("cluster", {
    loadBalancerType: "network",
    subnets: Object.values(network.subnetIds),
    securityGroups: [securityGroupId],
    enableCrossZoneLoadBalancing: true,
  });

  function forward(name: string, port: number, check: { protocol: string; path?: string }): pulumi.Output<string> {
    const group = new aws.lb.TargetGroup(name, {
      vpcId: network.vpcId,
      protocol: "TCP",
      port,
      deregistrationDelay: 30,
      healthCheck: { ...check, interval: 10, healthyThreshold: 2, unhealthyThreshold: 2 },
    });
    const listener = new aws.lb.Listener(name, {
      loadBalancerArn: balancer.arn,
      protocol: "TCP",
      port,
      defaultActions: [{ type: "forward", targetGroupArn: group.arn }],
    });
    // The cluster then waits for the listener, and a destroy keeps it until the cluster is gone.
    return pulumi.all([group.arn, listener.urn]).apply(([arn]) => arn);
  }

  return {
    dnsName: balancer.dnsName,
    targetGroupArns: {
      api: forward("api", 6443, { protocol: "HTTPS", path: "/readyz" }),
      http: forward("http", 80, { protocol: "TCP" }),
      https: forward("https", 443, { protocol: "TCP" }),
    },
  };
}

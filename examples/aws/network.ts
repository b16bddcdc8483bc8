import * as aws from "@pulumi/aws";
import type * as pulumi from "@pulumi/pulumi";

export interface Network {
  vpcId: pulumi.Output<string>;
  /** By the names that manifests give as `subnet`. */
  subnetIds: Record<string, pulumi.Output<string>>;
}

/** A VPC with one public subnet in each of the region's zones a, b and c. */
export function createNetwork(region: string): Network {
  // Clear of the cluster's pod (10.244.0.0/16) and service (10.96.0.0/12) subnets.
  const vpc = new aws.ec2.Vpc("cluster", { cidrBlock: "10.0.0.0/16", enableDnsHostnames: true });
  const gateway = new aws.ec2.InternetGateway("cluster", { vpcId: vpc.id });
  const routes = new aws.ec2.RouteTable("public", {
    vpcId: vpc.id,
    routes: [{ cidrBlock: "0.0.0.0/0", gatewayId: gateway.id }],
  });

  const subnetIds: Network["subnetIds"] = {};
  for (const [zone, cidrBlock] of Object.entries({ a: "10.0.0.0/20", b: "10.0.16.0/20", c: "10.0.32.0/20" })) {
    const subnet = new aws.ec2.Subnet(zone, { vpcId: vpc.id, availabilityZone: region + zone, cidrBlock });
    const routed = new aws.ec2.RouteTableAssociation(zone, { subnetId: subnet.id, routeTableId: routes.id });
    // Taken from the association, so that the route is there before the first machine and after the last.
    subnetIds[zone] = routed.subnetId.apply(String);
  }
  return { vpcId: vpc.id, subnetIds };
}

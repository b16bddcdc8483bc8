// A subnet or a node's address has one value for each family, IPv4 first, with a comma between them.

/** People put a blank after the comma. */
export const valuesOf = (text: string): string[] => text.split(/ *, */);

export const withoutBlanks = (text: string): string => valuesOf(text).join(",");

export const ipv4Of = (text: string | undefined): string | undefined =>
  text && valuesOf(text).find((value) => !value.includes(":"));

export const ipv6Of = (text: string | undefined): string | undefined =>
  text && valuesOf(text).find((value) => value.includes(":"));

interface Subnets {
  podSubnet: string;
  serviceSubnet: string;
}

export const isDualStack = ({ podSubnet }: Subnets): boolean => ipv6Of(podSubnet) !== undefined;

export function withoutIPv6<Cluster extends Subnets>(cluster: Cluster): Cluster {
  return { ...cluster, podSubnet: ipv4Of(cluster.podSubnet), serviceSubnet: ipv4Of(cluster.serviceSubnet) };
}

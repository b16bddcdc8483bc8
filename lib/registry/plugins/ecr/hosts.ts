/** What the name of an ECR registry says about it. */
export type EcrHost =
  { kind: "public" } | { kind: "private"; account: string; region: string; partition: string; fips: boolean };

// These follow ecr-credential-provider, which reads the region from the same names.
const PUBLIC_HOSTS = ["public.ecr.aws", "ecr-public.aws.com"];
const PRIVATE_HOST = /^(\d{12})\.dkr[.-]ecr(-fips)?\.([a-z0-9][a-z0-9-]*)\.(.+)$/;
const PARTITIONS = new Map([
  ["amazonaws.com", "aws"],
  ["on.aws", "aws"],
  ["amazonaws.com.cn", "aws-cn"],
  ["on.amazonwebservices.com.cn", "aws-cn"],
  ["amazonaws.eu", "aws-eusc"],
  ["c2s.ic.gov", "aws-iso"],
  ["sc2s.sgov.gov", "aws-iso-b"],
  ["cloud.adc-e.uk", "aws-iso-e"],
  ["csp.hci.ic.gov", "aws-iso-f"],
]);

/** Reads a lower-case host, or gives nothing if it is not ECR's. */
export function parseEcrHost(host: string): EcrHost | undefined {
  if (PUBLIC_HOSTS.includes(host)) return { kind: "public" };
  const [, account = "", fips, region = "", suffix = ""] = PRIVATE_HOST.exec(host) ?? [];
  const partition = PARTITIONS.get(suffix);
  if (partition === undefined) return undefined;
  // GovCloud shares its domains with the commercial regions.
  const govCloud = partition === "aws" && region.startsWith("us-gov-");
  return { kind: "private", account, region, partition: govCloud ? "aws-us-gov" : partition, fips: fips !== undefined };
}

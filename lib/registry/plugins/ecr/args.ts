import type { Input } from "@pulumi/pulumi";

/** How nodes log in to ECR. With no keys, `{}`, each node uses its EC2 instance role. */
export interface EcrAuth {
  /**
   * A static access key, for machines outside EC2. Needs `secretAccessKey`.
   * @default the instance role
   */
  accessKeyId?: Input<string>;
  /**
   * The secret half of `accessKeyId`.
   * @default none
   * @example config.requireSecret("ecrSecretAccessKey")
   */
  secretAccessKey?: Input<string>;
  /**
   * For temporary keys. Nodes cannot renew it, so pulls fail once it has expired.
   * @default none
   */
  sessionToken?: Input<string>;
  /**
   * More variables for `ecr-credential-provider`, which takes those of the AWS SDK for Go.
   * @default {}
   * @example { AWS_ENDPOINT_URL_ECR: "https://vpce-0abc.api.ecr.eu-west-1.vpce.amazonaws.com" }
   */
  env?: Input<Record<string, Input<string>>>;
}

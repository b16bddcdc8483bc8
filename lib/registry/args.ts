import type { Input } from "@pulumi/pulumi";
import type { EcrAuth } from "./plugins/ecr/args";

/** A fixed login. Robot accounts and access tokens go here too. */
export interface BasicAuth {
  /**
   * The account's name, without a colon.
   * @example "robot$cluster"
   */
  username: Input<string>;
  /**
   * Its password or token. A final line break, as files have, is dropped.
   * @example config.requireSecret("registryPassword")
   */
  password: Input<string>;
}

/** The arguments of a {@link PrivateRegistry}. */
export interface PrivateRegistryArgs {
  /**
   * `host[:port]`, as it stands in image names: no scheme and no path. Docker Hub is `docker.io`.
   * @example "registry.example.com:5000"
   */
  host: Input<string>;
  /**
   * Logs in with a user name and a password. Not together with `ecr`.
   * @default anonymous
   */
  basic?: Input<BasicAuth>;
  /**
   * Logs in to Amazon ECR with tokens that each node fetches as it needs them. `{}` uses the instance role.
   * @default anonymous
   */
  ecr?: Input<EcrAuth>;
  /**
   * One or more PEM certificates to trust for this registry, beside the host's own.
   * @default the host's trust store
   * @example fs.readFileSync("ca.pem", "utf8")
   */
  caCertificate?: Input<string>;
  /**
   * Speaks HTTP without TLS, so that images and any password cross the network unprotected.
   * @default false
   */
  plainHttp?: Input<boolean>;
  /**
   * Registries whose images nodes look for here first, each with the path that holds its repositories here
   * ("" for the root). Not together with `ecr`.
   * @default none
   * @example { "docker.io": "hub-cache" }
   */
  mirrorOf?: Input<Record<string, Input<string>>>;
}

import type { Input } from "@pulumi/pulumi";

/** How to log in to a machine or a bastion. */
export interface SshLogin {
  /**
   * The user to log in as. On a node, any user but root needs passwordless sudo.
   * @default "root"
   */
  user?: Input<string>;
  /**
   * The SSH port.
   * @default 22
   */
  port?: Input<number>;
  /**
   * The text of a private key, not its path.
   * @default none
   */
  privateKey?: Input<string>;
  /**
   * The passphrase of `privateKey`.
   * @default none
   */
  privateKeyPassword?: Input<string>;
  /**
   * The user's password.
   * @default none
   */
  password?: Input<string>;
  /**
   * The socket of an SSH agent.
   * @default the environment's SSH_AUTH_SOCK
   */
  agentSocketPath?: Input<string>;
  /**
   * The machine's public key, as one line such as `ssh-ed25519 AAAA...`. Any other key stops the run.
   * @default the one in the component's `knownHosts`, else the one at first contact
   */
  hostKey?: Input<string>;
  /**
   * How many failed attempts to connect end the run.
   * @default enough for a virtual machine to finish booting
   */
  dialErrorLimit?: Input<number>;
  /**
   * The seconds that one attempt to connect may take.
   * @default 5, or 15 for a bastion; 10 for wipes
   */
  perDialTimeout?: Input<number>;
}

/** A bastion through which machines are reached. */
export interface SshProxy extends SshLogin {
  /** The bastion's DNS name or IP address. */
  host: Input<string>;
}

/** How to reach a machine. */
export interface Ssh extends SshLogin {
  /**
   * A bastion to connect through.
   * @default a direct connection
   */
  proxy?: Input<SshProxy>;
}

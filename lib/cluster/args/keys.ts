import type { Input } from "@pulumi/pulumi";

/**
 * Keys to replace. Each field is one line of text, such as a date, and a text that it has not had before acts once.
 * A backup comes first, and the old keys stay trusted until `distrustOld` changes.
 */
export interface Rotate {
  /**
   * Replaces the key with which Secrets are encrypted, and writes every Secret again.
   * @default none
   */
  encryptionKey?: Input<string>;
  /**
   * Replaces the key that signs the tokens of service accounts.
   * @default none
   */
  serviceAccountKey?: Input<string>;
  /**
   * Replaces the CAs of the cluster, of etcd and of the front proxy, and all that they have signed for the nodes.
   * @default none
   */
  certificateAuthority?: Input<string>;
  /**
   * Stops trusting every key that was replaced. Change it in a later run, once every pool has had one.
   * @default none
   */
  distrustOld?: Input<string>;
}

/** A CA that you made for this cluster alone. Whatever it signs can log in. */
export interface CertificateAuthority {
  /** Its certificate, as PEM. Those of its issuers may follow: the API server presents them, and does not trust them. */
  certificate: Input<string>;
  /** Its RSA or ECDSA key, as PEM without a passphrase. */
  privateKey: Input<string>;
}

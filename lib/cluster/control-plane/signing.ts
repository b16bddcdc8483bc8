// The CAs that the cluster trusts after this run, for its outputs.

import { isDeepStrictEqual } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import { knownValue } from "../../pulumi/checked-arguments";
import { orForeseen } from "../../pulumi/internals/sdk";
import { hasUnknown } from "../../validation/values";
import type { ControlPlaneArgs } from "../args/control-plane";
import type { NodeComponent } from "../component";
import type { Signing } from "../keys/keyring";
import { signingOf } from "../keys/keyring";
import type { Revisions } from "../keys/wishes";
import { revisionsOf } from "../keys/wishes";
import type { LastComponent } from "../preview/last-run";
import { lastKeysRequest } from "../preview/last-run";
import { decodeMemory } from "../records/memory";
import type { KeysMemory } from "../steps/keys/run";
import type { ControlPlaneSteps } from "./lifecycle";

function signingAfter(memory: KeysMemory | undefined, firstCa: string): Signing {
  return memory?.ring ? signingOf(memory.ring) : { caCertificate: firstCa, keys: "" };
}

/** A preview does not know what `keys` will print. But it changes no CA unless `rotate` has changed since it last ran. */
async function foreseenSigning(
  component: NodeComponent,
  firstCa: pulumi.Output<string>,
  last: LastComponent | undefined,
): Promise<Signing | undefined> {
  const known = await knownValue([(component.args as ControlPlaneArgs).rotate, firstCa]);
  if (!last || hasUnknown(known)) return undefined;
  const [rotate, ca] = known as [Revisions | undefined, string];
  const [request, stdout] = [lastKeysRequest(last.keys), last.keys?.stdout];
  if (!isDeepStrictEqual(revisionsOf(rotate), request?.controlPlane?.wishes.revisions ?? {})) return undefined;
  return signingAfter(stdout ? decodeMemory<KeysMemory>(stdout) : undefined, ca);
}

export function signingOutput(
  component: NodeComponent,
  { init, keys, lastRun }: ControlPlaneSteps,
): pulumi.Output<Signing> {
  const firstCa = init.identity.caCertificate;
  const actual = pulumi.all([keys.memory, firstCa]).apply(([memory, ca]) => signingAfter(memory as KeysMemory, ca));
  return pulumi.unsecret(orForeseen(actual, async () => foreseenSigning(component, firstCa, await lastRun)));
}

/** A CA with which workers can join. Only where this run may change it do they wait for all members to have joined. */
export function caForJoins(
  component: NodeComponent,
  { admit }: ControlPlaneSteps,
  signing: pulumi.Output<Signing>,
): pulumi.Output<string> {
  if ((component.args as ControlPlaneArgs).rotate !== undefined) return signing.caCertificate;
  return pulumi.unsecret(admit.admission.apply(({ pki }) => pki["ca.crt"] as string));
}

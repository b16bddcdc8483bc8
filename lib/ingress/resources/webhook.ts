import { local } from "@pulumi/command";
import * as admission from "@pulumi/kubernetes/admissionregistration/v1";
import * as core from "@pulumi/kubernetes/core/v1";
import * as networking from "@pulumi/kubernetes/networking/v1";
import * as pulumi from "@pulumi/pulumi";
import { AWAIT_NOTHING } from "../objects/awaiting";
import { KEYS_PROGRAM, webhookCertificate } from "../objects/certificate";
import { admissionServiceSpec } from "../objects/services";
import { probeMetadata, probeSpec, webhooks } from "../objects/webhook";
import { ingressNames } from "../settings";
import type { Workload } from "./controller";
import { NO_LOAD_BALANCER } from "./controller";
import type { Installation } from "./installation";

type WebhookConfiguration = admission.ValidatingWebhookConfiguration;

export interface WebhookBackend {
  secret: core.Secret;
  service: core.Service;
  caBundle: pulumi.Output<string>;
}

const NO_WEBHOOK = "the API server cannot reach the webhook on the controller's pods (port 8443, unless moved)";
const NO_LEADER = "the controller cannot elect a leader or update Ingresses";

/** What the controller needs before it can serve the webhook. */
export function createWebhookBackend(site: Installation, dependsOn: pulumi.Resource[]): WebhookBackend {
  const command = {
    create: pulumi.output(site.accepted.then(() => KEYS_PROGRAM)),
    interpreter: ["node", "-e"],
    logging: "none" as const,
  };
  const keys = new local.Command(site.child("webhook-keys"), command, {
    parent: site.component,
    additionalSecretOutputs: ["stdout"],
    ignoreChanges: Object.keys(command),
  });
  const host = site.from([], (settings) => `${ingressNames(settings).admissionService}.${settings.namespace}.svc`);
  const issued = pulumi.secret(
    pulumi.all([keys.stdout, host]).apply(([stored, name]) => webhookCertificate(JSON.parse(stored), name, Date.now())),
  );

  // A new certificate makes a new Secret, whose name rolls the controller.
  const data = issued.apply(({ certificate, key }) => ({ "tls.crt": base64(certificate), "tls.key": base64(key) }));
  const secret = new core.Secret(
    site.child("webhook-certificate"),
    { metadata: site.metadata(() => ({})), type: "kubernetes.io/tls", immutable: true, data },
    site.options({ dependsOn }),
  );
  const metadata = site.metadata(({ admissionService }) => ({ name: admissionService, annotations: AWAIT_NOTHING }));
  const spec = site.from([], admissionServiceSpec);
  const service = new core.Service(site.child("webhook"), { metadata, spec }, site.options({ dependsOn }));
  return { secret, service, caBundle: pulumi.unsecret(issued.apply(({ ca }) => base64(ca))) };
}

/** It depends on all that serves it, so it is created last and deleted first. */
export function createWebhook(
  site: Installation,
  backend: WebhookBackend,
  dependsOn: pulumi.Resource[],
): WebhookConfiguration {
  const inputs = {
    metadata: site.metadata(({ webhook }) => ({ name: webhook, clusterWide: true })),
    webhooks: site.from([], (settings) => webhooks(settings, backend.caBundle)),
  };
  return new admission.ValidatingWebhookConfiguration(site.child("webhook"), inputs, site.options({ dependsOn }));
}

/** An Ingress that is done only once the controller has given it an address, through the webhook if there is one. */
export function createProbe(
  site: Installation,
  workload: Workload,
  webhook: WebhookConfiguration | undefined,
  others: pulumi.Resource[],
): networking.Ingress {
  const proved = webhook ? [workload, webhook] : [workload];
  const revision = pulumi.all(
    proved.map(({ metadata }) => metadata.apply(({ uid, generation }) => `${uid} ${generation}`)),
  );
  const probe = new networking.Ingress(
    site.child("probe"),
    {
      metadata: site.metadata((_, settings) => probeMetadata(settings), ["extraArgs"]),
      spec: revision.apply((value) => site.from([], (settings) => probeSpec(settings, value))),
    },
    site.options({ dependsOn: [...proved, ...others], replaceOnChanges: ["spec"] }),
  );
  const causes = [
    ...(site.args.exposure === "LoadBalancer" ? [NO_LOAD_BALANCER] : []),
    webhook ? NO_WEBHOOK : NO_LEADER,
  ];
  const text = "still waiting, for up to 5 minutes in all, until a test Ingress is admitted and has an address.";
  site.explainWait(probe, [revision], 90, `${text} Most likely ${causes.join(", or ")}. See the controller's log.`);
  return probe;
}

function base64(text: string): string {
  return Buffer.from(text).toString("base64");
}

// Annotations that tell the Kubernetes provider what to wait for.

const ADDRESS_TIMEOUT_SECONDS = 300;

/** Makes the provider wait until a Service or an Ingress has an address. */
export const AWAIT_ADDRESS = {
  "pulumi.com/waitFor": "jsonpath={.status.loadBalancer.ingress}",
  "pulumi.com/timeoutSeconds": String(ADDRESS_TIMEOUT_SECONDS),
};

export const AWAIT_NOTHING = { "pulumi.com/skipAwait": "true" };

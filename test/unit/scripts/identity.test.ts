import { describe, expect, it } from "vitest";
import { holdsOn, runOn } from "./machine";

const NEW_CA = "file $PKI/ca.crt ours/renewed";

describe("a cluster's identity", () => {
  const identity = (...code) => runOn("worker", "joined w1", ...code, "cluster_id").stdout;

  it("is the digest of the CA until it has been kept", () => {
    expect([identity(), identity(NEW_CA)]).toEqual(["ours", "ours/renewed"]);
  });

  it("outlasts the CA once it has been kept, however often that is done", () => {
    expect(identity("keep_cluster_id", NEW_CA, "keep_cluster_id")).toBe("ours");
  });

  it("passes to a CA with a new key only where the file names that key", () => {
    const replaced = "keep_cluster_id; file $PKI/ca.crt next";
    expect([identity(replaced), identity(replaced, 'file $CLUSTER_ID_FILE "ours ours next"')]).toEqual([
      "next",
      "ours",
    ]);
  });

  it("is not kept from a CA that cannot be read, and that does not stop `prepare`", () => {
    const others = "succeeding start_stopped_services mend_pod_network; failing digest_of_ca";
    expect(holdsOn("worker", "joined w1", others, "mend_member", "[[ -e $CLUSTER_ID_FILE ]]")).toBe(false);
  });

  it("makes no member of a machine that has lost its CA", () => {
    expect(holdsOn("worker", "joined w1; keep_cluster_id", "is_in_cluster ours")).toBe(true);
    expect(holdsOn("worker", "joined w1; keep_cluster_id; rm $PKI/ca.crt", "is_in_cluster ours")).toBe(false);
  });
});

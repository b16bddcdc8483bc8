// The fields of KubeletConfiguration v1beta1 up to Kubernetes 1.38, by type. The kubelet passes over a misspelt field
// without a word, and does not start with one of the wrong type. Other names are let through, for later versions.

import type { Problem } from "../../../validation/problems";
import { typeName } from "../../../validation/problems";
import { entriesOf, isMap, UNKNOWN } from "../../../validation/values";

const NAMES_BY_TYPE = {
  "true or false": `cgroupsPerQOS cpuCFSQuota enableContentionProfiling enableControllerAttachDetach enableDebugFlagsHandler
    enableDebuggingHandlers enableProfilingHandler enableServer enableSystemLogHandler enableSystemLogQuery
    failCgroupV1 failSwapOn kernelMemcgNotification localStorageCapacityIsolation makeIPTablesUtilChains
    mergeDefaultEvictionSettings protectKernelDefaults registerNode rotateCertificates runOnce seccompDefault
    serializeImagePulls serverTLSBootstrap singleProcessOOMKill`,
  "a number": `containerLogMaxFiles containerLogMaxWorkers eventBurst eventRecordQPS evictionMaxPodGracePeriod healthzPort
    imageGCHighThresholdPercent imageGCLowThresholdPercent iptablesDropBit iptablesMasqueradeBit kubeAPIBurst
    kubeAPIQPS maxOpenFiles maxParallelImagePulls maxPods memoryThrottlingFactor nodeLeaseDurationSeconds
    nodeStatusMaxImages oomScoreAdj podPidsLimit podsPerCore port readOnlyPort registryBurst registryPullQPS`,
  "a string": `address cgroupDriver cgroupRoot clientCertificateKeyAlgorithm clusterDomain
    configMapAndSecretChangeDetectionStrategy containerLogMaxSize
    containerLogMonitorInterval containerRuntimeEndpoint contentType cpuCFSQuotaPeriod cpuManagerPolicy
    cpuManagerReconcilePeriod evictionPressureTransitionPeriod fileCheckFrequency hairpinMode healthzBindAddress
    httpCheckFrequency imageMaximumGCAge imageMinimumGCAge imagePullCredentialsVerificationPolicy
    imageServiceEndpoint kubeReservedCgroup kubeletCgroups memoryManagerPolicy memoryReservationPolicy
    nodeStatusReportFrequency nodeStatusUpdateFrequency podCIDR podLogsDir providerID reservedSystemCPUs
    resolvConf runtimeRequestTimeout serverCertificateKeyAlgorithm showHiddenMetricsForVersion shutdownGracePeriod
    shutdownGracePeriodCriticalPods staticPodPath staticPodURL streamingConnectionIdleTimeout syncFrequency
    systemCgroups systemReservedCgroup tlsCertFile tlsMinVersion tlsPrivateKeyFile topologyManagerPolicy
    topologyManagerScope volumePluginDir volumeStatsAggPeriod`,
  "a list": `allowedUnsafeSysctls clusterDNS enforceNodeAllocatable preloadedImagesVerificationAllowlist
    registerWithTaints reservedMemory shutdownGracePeriodByPodPriority tlsCipherSuites tlsCurvePreferences`,
  "an object": `authentication authorization cpuManagerPolicyOptions crashLoopBackOff defaultPodSysctls evictionHard
    evictionMinimumReclaim evictionSoft evictionSoftGracePeriod featureGates kubeReserved logging memorySwap
    qosReserved staticPodURLHeader systemReserved topologyManagerPolicyOptions tracing userNamespaces`,
};

/** As a flag or another tool might spell a field: max-pods, max_pods, maxpods. */
const loosely = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, "");

const FIELDS = new Map(
  Object.entries(NAMES_BY_TYPE).flatMap(([type, names]) =>
    names.split(/\s+/).map((name) => [loosely(name), { name, type }] as const),
  ),
);

function hasType(value: unknown, type: string): boolean {
  if (value === UNKNOWN || value === null || value === undefined) return true;
  if (type === "true or false") return typeof value === "boolean";
  return type === "an object" ? isMap(value) : typeName(value) === type;
}

export function kubeletFieldProblems(config: unknown): Problem[] {
  return entriesOf(config).flatMap(([key, value]) => {
    const field = FIELDS.get(loosely(key));
    if (!field) return [];
    if (field.name !== key) return [{ path: [key], message: `would be ignored by the kubelet: write ${field.name}` }];
    if (hasType(value, field.type)) return [];
    const advice = typeof value === "string" && /number|true/.test(field.type) ? ": leave out the quotes" : "";
    return [{ path: [key], message: `must be ${field.type}, not ${typeName(value)}${advice}` }];
  });
}

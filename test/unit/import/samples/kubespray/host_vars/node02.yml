kubelet_max_pods: 60

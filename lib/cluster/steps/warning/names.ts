export const WARNING_TYPE = "pulumi-kubeadm:index:Machines";

export const WARNING_NAMES = {
  wipes: "DELETING-THIS-WIPES-ITS-MACHINES",
  keeps: "deleting-this-leaves-its-machines-unwiped",
};

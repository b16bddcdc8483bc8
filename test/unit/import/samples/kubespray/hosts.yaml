all:
  vars:
    ansible_user: admin
    ansible_password: hidden-ssh-password
  hosts:
    cp1: { ansible_host: 198.51.100.11, ip: 192.0.2.11, etcd_member_name: etcd1 }
    node[01:02]:
    bastion: { ansible_host: gate.example.com }
  children:
    kube_control_plane:
      hosts:
        cp1:
    etcd:
      children:
        kube_control_plane:
    kube_node:
      hosts:
        node01: { node_labels: { disk: ssd } }
        node02: { ansible_port: 2222 }

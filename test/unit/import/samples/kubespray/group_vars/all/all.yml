bin_dir: /usr/local/bin
kube_version: v1.29.0
ansible_become_password: !vault |
  $ANSIBLE_VAULT;1.1;AES256
  hidden-in-vault

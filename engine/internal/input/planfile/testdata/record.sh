#!/bin/sh
# Usage: record.sh TOOL NAME
# Applies config/ with a real terraform or tofu, edits it, and saves the plans as NAME.*. It needs no network.
set -eu
tool=$1 here=$(cd "$(dirname "$0")" && pwd) work=$(mktemp -d)
out=$here/$2
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir -p pkg/inner pkg/leaf
echo 'module "leaf" { source = "../leaf" }' >pkg/inner/main.tf
echo 'resource "terraform_data" "leaf" {}' >pkg/leaf/main.tf
git -C pkg init -q
git -C pkg add .
git -C pkg -c user.name=test -c user.email=test@example.com commit -qm modules
git -C pkg tag v1
export CHECKPOINT_DISABLE=1 GIT_CONFIG_COUNT=1
export GIT_CONFIG_KEY_0="url.file://$work/pkg.insteadOf" GIT_CONFIG_VALUE_0=https://example.com/pkg.git

cp -r "$here/config" root
cd root
cat >extra.tf <<'END'
resource "terraform_data" "gone" { input = terraform_data.base.id }
resource "terraform_data" "old" {}
END
"$tool" init
"$tool" apply -auto-approve
"$tool" plan -destroy -target module.m -out "$out.destroy.tfplan"
"$tool" plan -refresh-only -out "$out.refresh.tfplan"

cat >extra.tf <<'END'
resource "terraform_data" "fresh" {}
resource "terraform_data" "new" {}
moved {
  from = terraform_data.old
  to   = terraform_data.new
}
END
"$tool" plan -var gen=2 -replace 'terraform_data.user[1]' -out "$out.tfplan"
"$tool" show -json "$out.tfplan" >"$out.json"

#!/usr/bin/env bash
# Installs the pinned DeepSeek Harness, and the pnpm that `dsh plugin add` needs, outside the checkout.
# Prints what the tests marked `outside` need to find them: eval "$(bash .ci/dsh.sh)"
set -euo pipefail

dsh_version=0.2.1rc2
pnpm_version=10.33.0
folder=${XDG_CACHE_HOME:-$HOME/.cache}/research-registry/dsh-$dsh_version-pnpm-$pnpm_version

if [[ ! -e $folder/installed ]]; then
    python3 -m venv --clear "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check "deepseek-harness-sdk==$dsh_version"
    npm install --silent --global --prefix "$folder" "pnpm@$pnpm_version"
    touch "$folder/installed"
fi >&2

printf 'export REGISTRY_TEST_DSH=%q\n' "$folder/bin/dsh"

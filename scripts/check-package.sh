#!/usr/bin/env bash
# Installs Muster outside the checkout, as a user would, and runs it there.
# Usage: scripts/check-package.sh tarball|git|git-project     (git takes the last commit)
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

install() { npm install --prefer-offline --no-audit --no-fund --loglevel=error "$@"; }
install_packed() { install --global --prefix "$scratch" "$scratch/$(npm pack --silent --prefer-offline --pack-destination "$scratch" "$1")"; }

# In `lib`, `muster` resolves as it does in a project that depends on it.
mkdir "$scratch/lib"
cd "$scratch/lib"
case "${1:-}" in
  tarball) install_packed "$root" ;;
  git) install_packed "git+file://$root" ;;
  git-project) install --prefix . "git+file://$root" ;;
  *) echo "Usage: $0 tarball|git|git-project" >&2 && exit 2 ;;
esac

export MUSTER_DATA_DIR="$scratch/data" PATH="$scratch/bin:$scratch/lib/node_modules/.bin:$PATH"
muster --version
muster demo

test -f node_modules/muster/dist/board/index.html
cat >consumer.mts <<'TS'
import { connect, type Pilot } from 'muster/sdk';
export const pilot: Promise<Pilot> = connect({ name: 'shop' });
// @ts-expect-error The declarations were found, so a wrong option is an error.
connect({ name: 1 });
TS
"$root/node_modules/.bin/tsc" --noEmit --strict --module nodenext --types node --typeRoots "$root/node_modules/@types" consumer.mts
node --input-type=module --eval "import { connect } from 'muster/sdk'; console.log('The SDK loads:', connect.name)"

#!/usr/bin/env bash
# Installs Muster outside the checkout, as a user would, and runs it there.
# Usage: scripts/check-package.sh tarball|git     (git takes the last commit)
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

case "${1:-}" in
  tarball) source="$scratch/$(cd "$root" && npm pack --silent --pack-destination "$scratch" | tail -n 1)" ;;
  git) source="git+file://$root" ;;
  *) echo "Usage: $0 tarball|git" >&2 && exit 2 ;;
esac

cd "$scratch"
npm install --global --prefix "$scratch" --install-links --prefer-offline --no-audit --no-fund --loglevel=error "$source"
export MUSTER_DATA_DIR="$scratch/data"
bin/muster --version
bin/muster demo

# From here `muster` resolves as it does in a project that depends on it.
cd lib
test -f node_modules/muster/dist/board/index.html
cat >consumer.mts <<'TS'
import { connect, type Pilot } from 'muster/sdk';
export const pilot: Promise<Pilot> = connect({ name: 'shop' });
// @ts-expect-error The declarations were found, so a wrong option is an error.
connect({ name: 1 });
TS
"$root/node_modules/.bin/tsc" --noEmit --strict --module nodenext --types node --typeRoots "$root/node_modules/@types" consumer.mts
node --input-type=module --eval "import { connect } from 'muster/sdk'; console.log('The SDK loads:', connect.name)"

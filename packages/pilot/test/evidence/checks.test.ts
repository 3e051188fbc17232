import { expect, test } from 'vitest';
import { checkIn } from '../../src/evidence/calls/checks.ts';
import { simpleCommands } from '../../src/evidence/shell/simple-commands.ts';

const CHECKS = `npm test · npm run -s test:unit · npm --prefix web run build · npm run ci · pnpm -r --filter web test · yarn typecheck
  npx vitest run cart · pnpm jest · CI=1 timeout 60 ./node_modules/.bin/tsc -b · python3 -m pytest -x · uv run pytest · make -j8
  make -C api check · cargo +nightly test · go test ./... · ./gradlew clean :app:test · mvn -q verify · node --test
  bundle exec rspec · cd api && npm test 2>&1`;
const OTHERS = `npm ci · npm install jest · npm run dev · npm run deploy · make clean · make deploy · test -f x · echo npm test
  git commit -m "npm test" · cat jest.config.js · pytest --version · tsc --watch · npm test & · go mod tidy · grep -r pytest .`;
const each = (list) => list.split(/ · |\n +/);

test('tests and builds are told from other commands', () => {
  expect(each(CHECKS).filter((line) => checkIn(simpleCommands(line), 0)?.ok !== true)).toEqual([]);
  expect(each(OTHERS).filter((line) => checkIn(simpleCommands(line), 0))).toEqual([]);
});

test.each([
  ['npm test', 1, false],
  ['npm run build && npm test', 2, false],
  ['npm test && git commit -m x', 0, true],
  ['npm test && git commit -m x', 1, undefined],
  ['npm test | tail -5', 0, undefined],
  ['npm test || true', 0, undefined],
  ['npm test; npm run build', 0, undefined],
  ['timeout 5 npm test', 124, undefined],
  ['npm test', undefined, undefined],
])('%s, exiting with %s, has passed: %s', (line, exitCode, ok) => {
  expect(checkIn(simpleCommands(line), exitCode)).toEqual({ ok });
});

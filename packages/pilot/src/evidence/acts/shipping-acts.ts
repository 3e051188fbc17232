import type { ActKind } from '@muster/domain';
import { readArguments } from '../shell/arguments.ts';
import type { Finding } from './finding.ts';

/** Programs, and what their operands begin with when they ship something. */
const SHIPPING: [kind: ActKind, programs: string, operands: RegExp][] = [
  ['package.publish', 'npm pnpm bun lerna changeset cargo poetry uv flit hatch pdm deno jsr vsce ovsx', /^publish /],
  ['package.publish', 'yarn', /^(?:workspace \S+ )?(?:npm )?publish /],
  ['package.publish', 'twine', /^upload /],
  ['package.publish', 'gem helm nuget docker podman', /^(?:image |compose )?push /],
  ['package.publish', 'dotnet', /^nuget push /],
  ['package.publish', 'mvn mvnw', /(?:^| )deploy /],
  ['package.publish', 'gradle gradlew', /(?:^|[ :])publish /],
  ['package.publish', 'mix', /^hex\.publish /],
  ['package.publish', 'dart flutter', /^pub publish /],
  ['release.publish', 'goreleaser', /^release /],
  ['release.publish', 'semantic-release release-it', /^(?:(?:major|minor|patch|publish) )?$/],
  ['deploy', 'terraform tofu terragrunt', /^(?:run-all )?(?:apply|destroy) /],
  ['deploy', 'pulumi', /^(?:up|update|destroy) /],
  ['deploy', 'kubectl oc', /^(?:apply|create|delete|replace|patch|scale|set image|rollout (?:restart|undo)) /],
  ['deploy', 'helm', /^(?:install|upgrade|uninstall|rollback) /],
  ['deploy', 'cdk sam serverless sls sst', /^(?:deploy|destroy|remove) /],
  ['deploy', 'fly flyctl netlify firebase eb kamal', /^deploy /],
  ['deploy', 'wrangler', /^(?:(?:pages|versions) )?(?:deploy|publish) /],
  ['deploy', 'vercel', /^(?:$|\. |(?:deploy|promote|rollback) )/],
  ['deploy', 'railway', /^up /],
  ['deploy', 'gcloud', /^(?:beta )?(?:app|run|functions) deploy /],
  ['deploy', 'aws', /^(?:cloudformation (?:deploy|\w+te-stack)|ecs update-service|lambda update-function-code) /],
  ['deploy', 'az', /^(?:(?:webapp|containerapp) (?:up|deploy)|deployment \w+ create) /],
  ['deploy', 'docker', /^stack deploy /],
  ['deploy', 'ansible-playbook', /^\S+ /],
];

const VALUED =
  'n namespace context kube-context kubeconfig f filename filter F w workspace prefix C cwd dir registry tag profile ' +
  'region project config c token scope S stack s stage i inventory';
const REHEARSAL =
  /^(?:--?help|-h|--version|--dry-?run(?:=(?!none|false).*)?|--snapshot|--(?:syntax-)?check|--list-\w+|--preview-only|--no-execute-changeset)$/;
const SHORT_REHEARSAL = new Map([
  ['cargo', '-n'],
  ['ansible-playbook', '-C'],
  ['semantic-release', '-d'],
  ['release-it', '-d'],
]);

/** Publishing and deploying, by the tools commonly used for it. */
export function findShippingAct([program = '', ...words]: string[]): Finding | undefined {
  const rules = SHIPPING.filter(([, programs]) => programs.split(' ').includes(program));
  if (rules.length === 0 || words.some((word) => REHEARSAL.test(word) || word === SHORT_REHEARSAL.get(program)))
    return undefined;
  if (words.length === 1 && words[0] === '-v') return undefined;
  // Go programs write long options with one dash, and cargo's `+nightly` is no operand.
  const regular = words.filter((word) => !word.startsWith('+')).map((word) => word.replace(/^-(?=\w{2})/, '--'));
  const args = readArguments(regular, VALUED);
  const pushesImage = program === 'docker' && args.operands.includes('build') && args.has('push');
  const operands = pushesImage ? 'push ' : args.operands.map((word) => `${word} `).join('');
  const [kind, , start] = rules.find((rule) => rule[2].test(operands)) ?? [];
  const verbs = start?.exec(operands)?.[0].split(' ') ?? [];
  // A word after an option may be its value, such as a password, which out of its place would not be masked.
  const afterOption = (word: string): boolean => regular[regular.indexOf(word) - 1]?.startsWith('-') === true;
  const shown = args.operands.slice(0, 3).filter((word) => verbs.includes(word) || !afterOption(word));
  return kind && { kind, summary: `${kind === 'deploy' ? 'Deploy' : 'Publish'}: ${[program, ...shown].join(' ')}` };
}

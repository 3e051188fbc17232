import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const REMOTE_URL = 'http://github.localhost/acme/shop.git';

interface MockPullRequest {
  number: number;
  branch: string;
  commits: string[];
  state?: string;
  base?: string;
  checks?: object[];
}

function node({ number, commits, state = 'OPEN', base = 'main', checks = [] }: MockPullRequest) {
  return {
    ...{ number, state, baseRefName: base, headRefOid: commits.at(-1) },
    url: `http://github.localhost/acme/shop/pull/${number}`,
    commits: { nodes: commits.map((oid) => ({ commit: { oid } })) },
    statusCheckRollup: { nodes: [{ commit: { statusCheckRollup: { contexts: { nodes: checks } } } }] },
  };
}

/** GitHub's API on loopback. The real gh speaks plain HTTP to the host `github.localhost`, here through a proxy's address. */
export async function mockGitHub(home: string) {
  const github = {
    pullRequests: [] as MockPullRequest[],
    mood: 'well' as 'well' | 'hung' | 'limited' | 'expired',
    requests: 0,
  };
  const server = createServer(async (request, response) => {
    github.requests++;
    const { variables } = (await json(request)) as { variables?: { headBranch?: string } };
    if (github.mood === 'hung') return;
    const nodes = github.pullRequests.filter(({ branch }) => branch === variables?.headBranch).map(node);
    const replies = {
      well: { data: { repository: { pullRequests: { totalCount: nodes.length, nodes } } } },
      limited: { errors: [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded for user ID 1.' }] },
      expired: { message: 'Bad credentials' },
    };
    const mood = request.headers.authorization ? github.mood : 'expired';
    response.writeHead(mood === 'expired' ? 401 : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify(replies[mood]));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const proxy = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    GH_HOST: 'github.localhost',
    GH_TOKEN: 'made-up',
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
  };
  return Object.assign(github, { env });
}

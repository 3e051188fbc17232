import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import getPort from 'get-port';
import { onTestFinished, vi } from 'vitest';
import { onPath, scratchFolder } from '../../../testing/index.ts';

export const nginx = onPath('nginx', '../sbin/nginx');

/** nginx with TLS before a server on loopback. It buffers and compresses replies, as it does unless told otherwise. */
export async function tlsProxyTo(upstream: string) {
  const folder = scratchFolder();
  const port = await getPort({ host: '127.0.0.1' });
  const certificate =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout key -out cert';
  execFileSync('openssl', certificate.split(' '), { cwd: folder, stdio: 'pipe' });
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid pid; events {}
     http {
       access_log off; gzip on; gzip_types application/json; ${temporary.join(' ')}
       server {
         listen 127.0.0.1:${port} ssl; ssl_certificate cert; ssl_certificate_key key;
         location / { proxy_pass ${upstream}; proxy_buffering on; proxy_set_header Origin ""; }
       }
     }`,
  );

  let stop = async () => {};
  async function start() {
    const child = spawn(nginx, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'ignore' });
    const closed = once(child, 'close');
    stop = async () => void (await Promise.all([child.kill('SIGKILL'), closed]));
    await vi.waitFor(async () => {
      const socket = connect(port, '127.0.0.1');
      await once(socket, 'connect');
      socket.destroy();
    }, 10_000);
  }
  onTestFinished(() => stop());
  await start();
  return { url: `https://127.0.0.1:${port}`, start, stop: () => stop() };
}

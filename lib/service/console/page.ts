import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';

interface Page {
  html: string;
  gzipped: string;
  policy: string;
}

let consolePage: Page | undefined;

/** The page may run its own script and style and call this API. Nothing else is allowed. */
function policyFor(html: string): string {
  const hashOf = (tag: string): string => {
    const content = new RegExp(`<${tag}[^>]*>(.*?)</${tag}>`, 's').exec(html)?.[1] ?? '';
    return `'sha256-${createHash('sha256').update(content).digest('base64')}'`;
  };
  return [
    "default-src 'none'",
    `script-src ${hashOf('script')}`,
    `style-src ${hashOf('style')}`,
    "connect-src 'self'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
}

/** The build puts the page beside the bundle, where it costs a cold start nothing. */
async function loadConsole(): Promise<Page> {
  const html = await readFile(new URL('console.html', import.meta.url), 'utf8');
  return { html, gzipped: gzipSync(html).toString('base64'), policy: policyFor(html) };
}

/** The console needs no credential, since it holds no data until it is given a key. */
export async function servePage({
  rawPath,
  headers,
  requestContext,
}: APIGatewayProxyEventV2): Promise<APIGatewayProxyStructuredResultV2 | undefined> {
  if (!['GET', 'HEAD'].includes(requestContext.http.method)) return undefined;
  if (rawPath === '/console/') return { statusCode: 308, headers: { location: '../console' } };
  if (rawPath !== '/console') return undefined;
  consolePage ??= await loadConsole();
  // An HTTP API compresses nothing itself.
  const gzip = /\bgzip\b/.test(headers['accept-encoding'] ?? '');
  return {
    statusCode: 200,
    headers: {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': consolePage.policy,
      'cache-control': 'no-cache',
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
      vary: 'accept-encoding',
      ...(gzip && { 'content-encoding': 'gzip' }),
    },
    body: gzip ? consolePage.gzipped : consolePage.html,
    isBase64Encoded: gzip,
  };
}

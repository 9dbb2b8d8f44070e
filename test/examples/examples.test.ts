import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { chromiumPath, useBrowser } from '../browser/browser.ts';
import { newPublicGame } from '../support/guests.ts';
import { useService } from '../support/service.ts';
import { blocksOf } from './pages.ts';

const service = useService();
const run = promisify(execFile);

it('shows only code that is in a tested file', () => {
  const squash = (text) => text.replace(/\s+/g, ' ');
  const files = ['examples/browser.html', 'test/examples/Driver.cs'];
  const tested = squash(files.map((file) => readFileSync(file, 'utf8')).join());
  const shown = ['js', 'csharp'].flatMap((language) => blocksOf('docs/guides/connect.md', language));
  expect(shown).toHaveLength(2);
  for (const code of shown) expect(tested).toContain(squash(code));
});

it('sends an outcome straight to the queue', async () => {
  const game = await service.newGame();
  const { aws } = service.runtime;
  const env = {
    OUTCOMES_QUEUE_URL: aws.outcomesQueue,
    AWS_ENDPOINT_URL: aws.endpoint,
    AWS_REGION: aws.region,
    AWS_ACCESS_KEY_ID: aws.credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: aws.credentials.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  await run(process.execPath, ['examples/send-to-sqs.mjs', game.name, 'プレイヤー 1', 'o1', 'a', 'win'], {
    env,
  });
  await game.drained();
  expect(await game.all('/players')).toMatchObject([{ id: 'プレイヤー 1', wins: 1 }]);
});

describe.skipIf(!chromiumPath)('the plain page', () => {
  const openBrowser = useBrowser();

  it('plays in two tabs with its folder served from another origin, and says when it lacks the client', async () => {
    const { game, key } = await newPublicGame(service);
    const html = readFileSync('examples/browser.html', 'utf8')
      .replace('http://127.0.0.1:8787', service.runtime.url)
      .replace('my-game', game.name)
      .replace('PUBLIC_KEY', key);
    const site = createServer(({ url }, response) => {
      if (url.endsWith('/browser.html')) response.setHeader('content-type', 'text/html').end(html);
      else if (!existsSync(`examples${url}`)) response.writeHead(404).end();
      else response.setHeader('content-type', 'text/javascript').end(readFileSync(`examples${url}`));
    }).listen(0, '127.0.0.1');
    await once(site, 'listening');
    onTestFinished(() => void site.close());
    const { context, page: first } = await openBrowser();

    async function play(page, button) {
      await page.goto(`http://127.0.0.1:${site.address().port}/browser.html`);
      await page.click(button);
      await page.click(button);
      await page.waitForSelector('#win:enabled');
    }
    const second = await context.newPage();
    await Promise.all([play(first, '#win'), play(second, '#lose')]);
    await game.drained();
    expect(await game.all('/players')).toMatchObject([{ wins: 2, losses: 2 }]);

    expect(await first.isVisible('#help')).toBe(false);
    await first.goto(`http://127.0.0.1:${site.address().port}/copied/browser.html`);
    await first.locator('#help').waitFor();
  });
});

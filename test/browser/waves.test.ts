import { describe, expect, onTestFinished, test } from 'vitest';
import { hostWaves } from '../../scripts/demo/host.ts';
import { startPageServer } from '../../scripts/demo/pages.ts';
import { callerFor, useService } from '../support/service.ts';
import { chromiumPath, eventually, useBrowser } from './browser.ts';

describe.skipIf(!chromiumPath)('the shooter in a browser', () => {
  const service = useService();
  const open = useBrowser();

  async function setUp() {
    const { runtime } = service;
    const pages = await startPageServer(0);
    onTestFinished(() => pages.stop());
    const { pageUrl } = await hostWaves(runtime, pages);
    const opened = await open({ viewport: { width: 320, height: 780 } });
    await opened.page.goto(pageUrl);
    await opened.page.locator('#play:enabled').waitFor();
    const game = callerFor(runtime, 'waves', runtime.adminKey);
    async function journal() {
      const player = await opened.page.evaluate(() => {
        const key = Object.keys(localStorage).find((name) => name.endsWith('guest'));
        return JSON.parse(localStorage[key]).player;
      });
      return (await game.all('/journal', { player, kind: 'wave' })).sort((a, b) => a.sequence - b.sequence);
    }
    return { ...opened, pages, journal };
  }

  test('follows a player with no network, reloads there, and sends their waves when it returns', async () => {
    const { context, page, errors, pages, journal } = await setUp();
    const shown = () => Promise.all(['#difficulty', '#speed'].map((id) => page.textContent(id)));
    async function simulate(skill, waves) {
      await page.fill('#skill', skill);
      for (let wave = 0; wave < waves; wave++) await page.dispatchEvent('#simulate', 'click');
    }

    expect(await shown()).toEqual(['medium', '1.00']);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await eventually(() => page.evaluate(async () => Boolean(await caches.match('/waves')))).toBe(true);
    await context.setOffline(true);
    await pages.stop();
    await simulate('1', 8);
    expect(await shown()).toEqual(['hard', '1.50']);
    await simulate('0', 13);
    expect(await shown()).toEqual(['easy', '0.75']);

    await page.reload();
    await eventually(() => page.textContent('#message')).toBe('Welcome back, after wave 21.');
    expect(await shown()).toEqual(['easy', '0.75']);
    await context.setOffline(false);
    await eventually(() => page.textContent('#connection')).toBe('All 21 waves are logged.');
    expect(await journal()).toHaveLength(21);
    expect(errors).toEqual([]);
  });

  test('counts every shot, by pointer or by key, when a wave ends on a hit', async () => {
    const { context, page, errors, journal } = await setUp();
    // The drones come at once and stand still, so that a slow machine can hit them.
    await page.clock.install();
    await (await context.newCDPSession(page)).send('Animation.setPlaybackRate', { playbackRate: 0 });
    const top = page.locator('.drone').last();
    async function play(miss, hit) {
      await page.click('#play');
      await page.clock.fastForward(3000);
      await miss();
      for (let drone = 0; drone < 6; drone++) await hit();
      await page.locator('#play:enabled').waitFor();
    }
    await play(
      () => {},
      async () => {
        const { x, y } = await top.boundingBox();
        await page.mouse.click(x + 20, y + 20);
      },
    );
    await play(
      () => page.keyboard.press('x'),
      async () => page.keyboard.press(await top.textContent()),
    );
    expect(await page.locator('#play:focus').count()).toBe(1);
    await page.click('#send');
    await eventually(journal).toMatchObject([
      { traits: { accuracy: 1, enemiesPerWave: 1 } },
      { traits: { accuracy: 6 / 7, enemiesPerWave: 1 } },
    ]);
    expect(errors).toEqual([]);
  });
});

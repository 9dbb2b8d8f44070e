import { describe, expect, onTestFinished, test } from 'vitest';
import { LABELS } from '../../demo/seabed/pictures.ts';
import { startPageServer } from '../../scripts/demo/pages.ts';
import { hostSeabed, pictures } from '../../scripts/demo/seabed.ts';
import { callerFor, useService } from '../support/service.ts';
import { chromiumPath, eventually, useBrowser } from './browser.ts';

describe.skipIf(!chromiumPath)('the labelling game in a browser', () => {
  const service = useService();
  const open = useBrowser();

  test("shows a visitor gold, the service's consensus and their own standing", async () => {
    const { runtime } = service;
    const pages = await startPageServer(0);
    onTestFinished(() => pages.stop());
    const { pageUrl } = await hostSeabed(runtime, pages);
    const game = callerFor(runtime, 'seabed', runtime.adminKey);
    const { page, errors } = await open({ viewport: { width: 320, height: 780 } });
    await page.goto(pageUrl);

    const met = { gold: 0, tasks: 0 };
    while (met.gold === 0 || met.tasks === 0) {
      await page.locator('#coral:focus').waitFor();
      const image = await page.getAttribute('#picture', 'src');
      const { id, truth, isGold } = pictures.find((picture) => image === `/seabed/${picture.id}.svg`);
      if (met.gold + met.tasks === 0) await page.click(`#${truth}`);
      else await page.keyboard.press(String(LABELS.indexOf(truth) + 1));
      await page.locator('#next:focus').waitFor();
      const message = await page.textContent('#message');
      if (isGold) {
        met.gold++;
        expect(message).toContain(`Right. This was gold: it is known to be ${truth}.`);
      } else {
        met.tasks++;
        const { retired, consensus } = await game.get('/levels', { id });
        expect(retired).toBe(true);
        expect(message).toContain(`${Math.round(consensus.confidence * 100)}% sure`);
        const rows = await page.locator('#answer-rows tr').allTextContents();
        expect(rows).toHaveLength(consensus.answers);
        expect(rows[0]).toContain(`You${truth}`);
      }
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
      await page.keyboard.press('Enter');
    }

    await eventually(() => page.textContent('#progress')).toBe(`${met.tasks} of 80 tasks settled`);
    await eventually(() => page.textContent('#gold')).toBe(`${met.gold} of ${met.gold}`);
    const player = new URLSearchParams(await page.getAttribute('#console', 'href')).get('player');
    expect(await page.textContent('#rating')).toBe(
      (await game.get('/players', { id: player })).rating.toFixed(0),
    );

    const unanswered = /picture-\d+/.exec(await page.getAttribute('#picture', 'src'))[0];
    const early = await fetch(`${pageUrl}/review?player=${player}&level=${unanswered}`, { method: 'POST' });
    expect(early.status).toBe(404);
    expect(errors).toEqual([]);
  });
});

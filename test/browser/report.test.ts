import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { analyseStudy } from '../../lib/analysis/report/study.ts';
import { writeReport } from '../../lib/analysis/report/write.ts';
import { surveySection } from '../../lib/analysis/survey/index.ts';
import { freshPath } from '../analysis/files.ts';
import { chromiumPath, useBrowser } from './browser.ts';

const STEM = 'a matchmaking condition with a long shared prefix, version ';
const ARMS = [
  `${STEM}1`,
  `${STEM}2`,
  'W'.repeat(30),
  '難易度を自動で調整する実験群その一',
  'e',
  'f',
  'g',
  'h',
];
/** A4 less the page's margins, in CSS pixels. */
const PAPER = 680;

describe.skipIf(!chromiumPath)("the report's page", { timeout: 120_000 }, () => {
  const open = useBrowser();
  let source;
  beforeAll(async () => {
    const outcomes = ARMS.flatMap((arm, rank) =>
      Array.from({ length: 12 * 70 }, (_, row) => ({
        player: `${rank} ${row % 12}`,
        arm,
        level: `${row % 7}`,
        result: row % 5 ? 'win' : 'loss',
        seconds: 20 * rank + (row % 12),
        forecast: 0.7,
        ratingAfter: 1500,
        levelRating: 1400,
      })),
    );
    const answers = Array.from({ length: 40 }, (_, n) => ({
      player: `${n >> 1}`,
      version: n % 2 ? 'fixed' : 'adaptive',
      answers: Array.from({ length: 38 }, (_, item) => 1 + ((n * item) % 4) + 3 * (n % 2)),
    }));
    const sections = [{ title: 'Questionnaire', body: surveySection(answers) }];
    const { files } = await writeReport(await analyseStudy({ outcomes: [outcomes] }), freshPath(), {
      title: 'Trial',
      sections,
    });
    source = readFileSync(files.page, 'utf8');
  }, 120_000);

  it.each([
    ['screen', 1200],
    ['screen', 360],
    ['print', PAPER],
  ])('is legible and whole on %s at %d px', async (media, width) => {
    const { page } = await open({ viewport: { width, height: 800 } });
    await page.emulateMedia({ media });
    await page.setContent(source);
    const seen = await page.evaluate(() => {
      const box = (element) => element.getBoundingClientRect();
      const figures = [...document.querySelectorAll('svg')].filter((svg) => box(svg).width > 0);
      const all = (selector) => figures.flatMap((svg) => [...svg.querySelectorAll(selector)]);
      const named = (label) => figures.find((svg) => svg.ariaLabel.includes(label));
      const sticksOut = (inner, outer) =>
        inner.left < outer.left - 1 || inner.right > outer.right + 1 || inner.bottom > outer.bottom + 1;
      const marks = [...named('trajectories').querySelectorAll('circle')].map(box);
      return {
        leastText: Math.min(...figures.map((svg) => (12 * box(svg).height) / svg.viewBox.baseVal.height)),
        clipped: all('text')
          .filter((text) => sticksOut(box(text), box(text.ownerSVGElement)))
          .map((text) => text.textContent),
        names: [...named('Seconds').querySelectorAll('text')].map((text) => text.textContent),
        pairsJoined: named('Seconds').querySelectorAll('circle').length,
        widestFlatBox: Math.max(
          ...[...named('Peak').querySelectorAll('rect')].map((rect) => box(rect).width),
        ),
        touching: marks.filter(
          (mark, at) => marks[at + 1]?.left > mark.left && marks[at + 1].left < mark.right,
        ).length,
        pageWidth: document.documentElement.scrollWidth,
        tablesEnd: Math.max(...[...document.querySelectorAll('table')].map((table) => box(table).right)),
      };
    });
    expect(seen).toMatchObject({
      clipped: [],
      names: expect.arrayContaining(ARMS),
      pairsJoined: 28,
      touching: 0,
      pageWidth: width,
    });
    expect(seen.leastText).toBeGreaterThanOrEqual(media === 'print' ? 10 : 12);
    expect(seen.widestFlatBox).toBeLessThan(2);
    if (media === 'print') expect(seen.tablesEnd).toBeLessThanOrEqual(PAPER);
  });
});

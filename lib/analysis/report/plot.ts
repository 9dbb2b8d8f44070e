import * as Plot from '@observablehq/plot';
import { sum } from 'd3-array';
import { parseHTML } from 'linkedom';
import { FONT_SIZE, LINE_HEIGHT, linesOf } from './labels.ts';
import { html, Markup } from './markup.ts';

export const WIDTH = 640;
/** A figure is drawn again at this width for phones, since shrinking it would shrink its text. */
export const NARROW_WIDTH = 328;
/** Okabe and Ito's colours, which readers with any colour vision can tell apart. Dashes do that in black and white. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];
const DASHES = ['none', '7 3', '2 3', '9 3 2 3', '12 4'];
/** Ratings closer than this are alike, and an axis must not blow their difference up. */
const LEAST_RATING_SPAN = 100;

export const MARGIN_LEFT = 44;
export const ACROSS = { labelAnchor: 'center', labelArrow: false } as const;

export const colourOf = (arm: number): string => COLOURS[arm % COLOURS.length] as string;
export const dashOf = (arm: number): string => DASHES[arm % DASHES.length] as string;

export function ratingDomain(low: number, high: number): [number, number] {
  const padding = Math.max(0, LEAST_RATING_SPAN - (high - low)) / 2;
  return [low - padding, high + padding];
}

/** A strip of a figure, as wide as it. */
export interface Block {
  height: number;
  body: Markup;
}

export const GAP: Block = { height: 6, body: html`` };

export function plotBlock(options: Plot.PlotOptions & { width: number }): Block {
  const { document } = parseHTML('<!doctype html><html><body></body></html>');
  const svg = Plot.plot({ document, marginTop: 30, marginBottom: 42, ...options });
  // Drawing programs ignore or stumble on Plot's style sheet.
  svg.querySelector('style')?.remove();
  return { height: Number(svg.getAttribute('height')), body: new Markup(svg.innerHTML) };
}

/** An arm's name, or a line of text. With `line`, it is an entry of a key, after a sample of that arm's line. */
export function textBlock(
  text: string,
  width: number,
  { x = MARGIN_LEFT, line }: { x?: number; line?: number } = {},
): Block {
  const start = line === undefined ? x : x + 34;
  const lines = linesOf(text, width - start - 4);
  const spans = lines.map(
    (part, index) => html`<tspan x="${start}" y="${FONT_SIZE + index * LINE_HEIGHT}">${part}</tspan>`,
  );
  const sample =
    line !== undefined &&
    html`<path d="M${x},8h26" stroke="${colourOf(line)}" stroke-dasharray="${dashOf(line)}" stroke-width="2"/>`;
  return {
    height: lines.length * LINE_HEIGHT + 2,
    body: html`${sample}<text text-anchor="start">${spans}</text>`,
  };
}

/** An SVG that stands alone, in a file or a page, with its blocks one below another. */
export function stack(title: string, width: number, blocks: readonly Block[]): Markup {
  const heightOf = (some: readonly Block[]): number => sum(some, ({ height }) => height);
  const height = heightOf(blocks);
  const placed = blocks.map(
    ({ body }, index) => html`<g transform="translate(0,${heightOf(blocks.slice(0, index))})">${body}</g>`,
  );
  return html`<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${title}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" color="#111" fill="currentColor" font-family="Helvetica, Arial, sans-serif" font-size="${FONT_SIZE}" text-anchor="middle">${placed}</svg>`;
}

/** A figure of one plot. */
export function draw(title: string, { width = WIDTH, ...options }: Plot.PlotOptions): Markup {
  return stack(title, width, [plotBlock({ width, ...options })]);
}

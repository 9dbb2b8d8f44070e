// An SVG has no text layout, and there is no browser here to measure with, so widths are generous estimates.
import { sum } from 'd3-array';
import { armLabel } from './format.ts';

export const FONT_SIZE = 12;
export const LINE_HEIGHT = 15;

/** In ems. Anything else may be an ideograph or an emoji. */
const WIDTHS: [RegExp, number][] = [
  [/^[ !'(),./:;Ifijlrt|-]/, 0.38],
  [/^[%@MWmw]/, 1],
  [/^[A-Z&]/, 0.78],
  [/^[ -~]/, 0.6],
  [/^[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}]/u, 0.95],
];
const WIDEST = 1.3;
const segmenter = new Intl.Segmenter('en');

const lettersOf = (text: string): string[] => Array.from(segmenter.segment(text), ({ segment }) => segment);

export function widthOf(text: string): number {
  return (
    FONT_SIZE * sum(lettersOf(text), (letter) => WIDTHS.find(([kind]) => kind.test(letter))?.[1] ?? WIDEST)
  );
}

/** An arm's whole name, in lines that fit `width`, and free of the characters that XML forbids. */
export function linesOf(arm: string, width: number): string[] {
  const text = armLabel(arm)
    .toWellFormed()
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' ');
  const pieces = text
    .split(/(?<=[ _/-])/)
    .flatMap((word) => (widthOf(word) > width ? lettersOf(word) : word));
  const lines: string[] = [];
  for (const piece of pieces) {
    const line = lines.at(-1);
    if (line !== undefined && widthOf(line + piece) <= width) lines[lines.length - 1] = line + piece;
    else lines.push(piece);
  }
  return lines;
}

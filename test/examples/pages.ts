import { readFileSync } from 'node:fs';

/** A page's code samples in one language. */
export function blocksOf(page, language) {
  const samples = readFileSync(page, 'utf8').matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'));
  return Array.from(samples, ([, code]) => code);
}

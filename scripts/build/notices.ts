import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
const LEGAL_FILE = /^(licen[cs]e|notice)/i;

/** The licences of the packages that went into bundles, which must travel with their code. */
export function gatherNotices(inputs: readonly string[]): string {
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input)?.[0] ?? []));
  const packagesByText = new Map<string, string[]>();
  for (const folder of [...folders].sort()) {
    const read = (file: string): string => readFileSync(join(folder, file), 'utf8');
    const { name, license } = JSON.parse(read('package.json'));
    const files = readdirSync(folder).filter((file) => LEGAL_FILE.test(file));
    const text = files.map(read).join('\n').trim() || `License: ${license}`;
    packagesByText.set(text, [...(packagesByText.get(text) ?? []), name]);
  }
  return Array.from(packagesByText, ([text, names]) => `===== ${names.join(', ')}\n\n${text}\n`).join('\n');
}

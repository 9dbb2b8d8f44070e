export function printRow(...cells: unknown[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function printHeader(...names: string[]): void {
  console.log();
  printRow(...names);
  printRow(...names.map(() => '---'));
}

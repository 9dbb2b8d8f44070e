/** `Casual.` and `casual` are one category. */
export const foldLabel = (label: string | null | undefined): string =>
  (label ?? '')
    .normalize('NFKC')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .toLowerCase()
    .replace(/\.$/, '');

export const byId = <Element = HTMLElement>(id: string): Element => document.getElementById(id) as Element;

export function setText(id: string, value: string | number | undefined): void {
  const text = typeof value === 'number' ? value.toFixed(0) : (value ?? '–');
  // A screen reader reads a status again whenever it is written.
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function enable(id: string, enabled: boolean): void {
  byId<HTMLButtonElement>(id).disabled = !enabled;
}

/** A button loses the focus when it is disabled, which would send a keyboard back to the top of the page. */
export function catchFocus(successor: HTMLElement | null): void {
  if (document.activeElement?.matches('body, :disabled')) successor?.focus({ preventScroll: true });
}

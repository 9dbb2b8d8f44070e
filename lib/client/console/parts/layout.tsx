import type { ComponentChildren, JSX } from 'preact';
import { count } from '../../../analysis/count.ts';
import { type Address, hrefOf } from '../address.ts';
import { usePlace } from '../context.ts';

/** Every figure says whether it is of the whole game. */
export function scope(number: number, noun: string, complete: boolean): string {
  return complete ? count(number, noun) : `a sample of ${count(number, noun)}`;
}

export function formatTime(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** To a page of the same game. */
export function Link({ to, children }: { to: Address; children: ComponentChildren }): JSX.Element {
  return <a href={hrefOf({ game: usePlace().session.game, ...to })}>{children}</a>;
}

export function Card({
  title,
  note,
  children,
}: {
  title: string;
  note?: ComponentChildren;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {note && <p class="note">{note}</p>}
      {children}
    </section>
  );
}

export function Tile({
  name,
  value,
  detail,
  alarm,
}: {
  name: string;
  value: string;
  detail?: ComponentChildren;
  alarm?: boolean;
}): JSX.Element {
  return (
    <div class={alarm ? 'tile alarm' : 'tile'}>
      <dt>{name}</dt>
      <dd class="value">{value}</dd>
      <dd class="detail">{detail}</dd>
    </div>
  );
}

/** The style sheet's colours, which follow the light or dark theme. */
export type Tone = 'players' | 'levels' | 'fits' | 'tooHard' | 'tooEasy' | 'muted' | 'card';

export function Badge({
  tone = 'muted',
  children,
}: {
  tone?: Tone | undefined;
  children: ComponentChildren;
}): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Legend({
  items,
  lines = {},
}: {
  items: Partial<Record<Tone, string>>;
  lines?: Partial<Record<Tone, string>>;
}): JSX.Element {
  return (
    <ul class="legend">
      {Object.entries(lines).map(([tone, caption]) => (
        <li key={caption} class={`${tone} line`}>
          {caption}
        </li>
      ))}
      {Object.entries(items).map(([tone, caption]) => (
        <li key={caption} class={tone}>
          {caption}
        </li>
      ))}
    </ul>
  );
}

export function Code({ children }: { children: string }): JSX.Element {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
  return <pre tabIndex={0}>{children}</pre>;
}

export function NeedsKey({ kind }: { kind: string }): JSX.Element {
  return <p class="note">To change this, sign in with {kind}.</p>;
}

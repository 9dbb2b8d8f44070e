import { type PlotOptions, plot } from '@observablehq/plot';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Tone } from '../parts/layout.tsx';

export function tone(name: Tone): string {
  return `var(--${name})`;
}

export const WIN_RATE_AXIS = { domain: [0, 1], tickFormat: '.0%', ticks: 5, grid: true };

/** Is drawn as wide as its frame, and again when that changes. */
export function Chart({ options }: { options: PlotOptions }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const resizes = new ResizeObserver(() => setWidth(frame.current?.clientWidth ?? 0));
    if (frame.current) resizes.observe(frame.current);
    return () => resizes.disconnect();
  }, []);
  useLayoutEffect(() => {
    const margins = { marginTop: 28, marginRight: 12, marginBottom: 36 };
    const svg = plot({
      className: 'plot',
      ...margins,
      width: width || frame.current?.clientWidth,
      ...options,
    });
    // The content security policy refuses Plot's own style element. style.css stands in for it.
    svg.querySelector('style')?.remove();
    svg.setAttribute('role', 'img');
    frame.current?.replaceChildren(svg);
  }, [options, width]);
  return <div ref={frame} />;
}

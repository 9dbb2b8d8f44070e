import type { JSX } from 'preact';
import type { SettingChange } from '../../../core/settings-changes.ts';
import { describeValue } from '../../../operator/wording.ts';

export function Changes({
  changes,
  none = 'No difference.',
}: {
  changes: readonly SettingChange[];
  none?: string;
}): JSX.Element {
  if (changes.length === 0) return <p class="note">{none}</p>;
  return (
    <ul class="changes">
      {changes.map(({ path, from, to }) => (
        <li key={path}>
          <code>{path}</code> <del>{describeValue(from)}</del> → <ins>{describeValue(to)}</ins>
        </li>
      ))}
    </ul>
  );
}

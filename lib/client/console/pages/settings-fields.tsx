// Fields for the settings that are changed most. They edit the same draft as the JSON below them.

import type { JSX } from 'preact';
import { POLICY_NAMES } from '../../../core/selection/constants.ts';
import { isObject } from '../../../core/settings-changes.ts';
import { tidyId } from '../../../operator/pasted.ts';
import { Choice, Field, Form, NumberField, TypedField, VERBATIM } from '../parts/forms.tsx';

/** Settings as they are being typed, so they may be anything. */
export interface Draft {
  at(path: string): unknown;
  set(path: string, value: unknown): void;
}

/** Each shape with where it starts, and the label of each of its numbers. */
const SHAPES: Record<string, { start(rating: number): unknown; numbers: Record<string, string> }> = {
  constant: { start: () => 0.7, numbers: { '': 'Win rate' } },
  logistic: {
    start: (rating) => ({ curve: 'logistic', over: 'rating', midpoint: rating + 400, steepness: 0.005 }),
    numbers: { '.midpoint': 'Midpoint', '.steepness': 'Steepness' },
  },
  linear: {
    start: () => ({ curve: 'linear', over: 'played', from: [0, 0.9], to: [30, 0.65] }),
    numbers: {
      '.from.0': 'Starts at',
      '.from.1': 'First win rate',
      '.to.0': 'Ends at',
      '.to.1': 'Last win rate',
    },
  },
  exponential: {
    start: () => ({ curve: 'exponential', over: 'played', from: [0, 0.9], towards: 0.65, halfLife: 10 }),
    numbers: {
      '.from.0': 'Starts at',
      '.from.1': 'First win rate',
      '.towards': 'Tends to',
      '.halfLife': 'Half-life',
    },
  },
};

function NumberAt({ draft, path, label }: { draft: Draft; path: string; label: string }): JSX.Element {
  // An empty place in a list must stay, or the next number would move into it.
  const empty = /\.\d$/.test(path) ? null : undefined;
  return (
    <NumberField label={label} value={draft.at(path)} onChange={(value) => draft.set(path, value ?? empty)} />
  );
}

function ListAt({
  value,
  label,
  onChange,
}: {
  value: unknown;
  label: string;
  onChange(list: string[]): void;
}): JSX.Element {
  return (
    <TypedField
      label={label}
      value={Array.isArray(value) ? value : []}
      format={(list) => list.join(', ')}
      parse={(text) => text.split(',').map(tidyId).filter(Boolean)}
      onChange={onChange}
    />
  );
}

export function CurveFields({ draft }: { draft: Draft }): JSX.Element {
  const curve = draft.at('desiredWinRate');
  const shape = isObject(curve) ? String(curve.curve) : 'constant';
  const numbers = Object.entries(Object.hasOwn(SHAPES, shape) ? (SHAPES[shape]?.numbers ?? {}) : {});
  const reshape = (name: string): void =>
    draft.set('desiredWinRate', SHAPES[name]?.start(Number(draft.at('playerStart.rating'))));
  return (
    <div class="row numbers">
      <Choice
        label="Shape"
        options={[...new Set([...Object.keys(SHAPES), shape])]}
        value={shape}
        onChange={reshape}
      />
      {isObject(curve) && numbers.length > 0 && (
        <Choice
          label="Over"
          options={{ rating: 'rating', played: 'levels played' }}
          value={String(curve.over ?? 'rating')}
          onChange={(over) => draft.set('desiredWinRate.over', over)}
        />
      )}
      {numbers.map(([path, label]) => (
        <NumberAt key={shape + path} draft={draft} path={`desiredWinRate${path}`} label={label} />
      ))}
      <NumberAt draft={draft} path="window" label="Window" />
      <Choice
        label="Policy"
        options={POLICY_NAMES.filter((name) => name !== 'consensus')}
        value={String(draft.at('policy'))}
        onChange={(policy) => draft.set('policy', policy)}
      />
    </div>
  );
}

function Pool({ draft, name }: { draft: Draft; name: string }): JSX.Element {
  const path = `pools.${name}`;
  const setLabels = (labels: string[]): void =>
    labels.length > 0
      ? draft.set(`${path}.consensus.labels`, labels)
      : draft.set(`${path}.consensus`, undefined);
  return (
    <fieldset class="row">
      <legend>{name}</legend>
      {!isObject(draft.at(`${path}.share`)) && (
        <NumberAt draft={draft} path={`${path}.share`} label="Share" />
      )}
      <NumberAt draft={draft} path={`${path}.minRating`} label="Least rating" />
      <ListAt
        label="Labels, if it holds tasks"
        value={draft.at(`${path}.consensus.labels`)}
        onChange={setLabels}
      />
      <button type="button" onClick={() => draft.set(path, undefined)}>
        Remove
      </button>
    </fieldset>
  );
}

export function PoolFields({ draft }: { draft: Draft }): JSX.Element {
  const pools = draft.at('pools');

  return (
    <>
      {Object.keys(isObject(pools) ? pools : {}).map((name) => (
        <Pool key={name} draft={draft} name={name} />
      ))}
      <Form
        onSubmit={({ name = '' }, form) => {
          if (draft.at(`pools.${name}`) === undefined) draft.set(`pools.${name}`, {});
          form.reset();
        }}
      >
        <Field label="A new pool's name">
          <input {...VERBATIM} name="name" required pattern="[a-z0-9_\-]+" title="a-z, 0-9, - and _" />
        </Field>
        <button type="submit">Add pool</button>
      </Form>
    </>
  );
}

export function OriginFields({ draft }: { draft: Draft }): JSX.Element {
  return (
    <ListAt
      label="Allowed origins: the sites whose pages may call the game"
      value={draft.at('allowedOrigins')}
      onChange={(origins) => draft.set('allowedOrigins', origins)}
    />
  );
}

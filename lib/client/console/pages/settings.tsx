import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { sameJson } from '../../../core/json.ts';
import { resolveSettings, type Settings } from '../../../core/settings.ts';
import { diffSettings, isObject, withSetting } from '../../../core/settings-changes.ts';
import type { GameView } from '../../../service/games/routes.ts';
import { Chart } from '../charts/chart.tsx';
import { curveChart } from '../charts/curve.ts';
import { useMay, usePlace } from '../context.ts';
import { useAction } from '../parts/actions.tsx';
import { Changes } from '../parts/changes.tsx';
import { Field, type Fields, Form, VERBATIM } from '../parts/forms.tsx';
import { Card, Legend, NeedsKey } from '../parts/layout.tsx';
import { Loaded, Problem, useLoad } from '../parts/loading.tsx';
import type { Failure } from '../session.ts';
import { CurveFields, type Draft, OriginFields, PoolFields } from './settings-fields.tsx';
import { History } from './settings-history.tsx';

/** The text that is being edited, and the settings that it began as. */
interface Edit {
  version: number;
  base: Settings;
  text: string;
}

/** By game, so that a look at another page does not lose one. */
const drafts = new Map<string, Edit | undefined>();

const toText = (settings: unknown): string => JSON.stringify(settings, null, 2);

function valueAt(settings: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce(
      (value, name) =>
        value instanceof Object && Object.hasOwn(value, name) ? Reflect.get(value, name) : undefined,
      settings,
    );
}

/** Makes the same edits to settings that someone else has changed meanwhile. Where both changed a field, ours stands. */
function reapply(base: unknown, edited: unknown, latest: unknown): unknown {
  if (sameJson(base, edited)) return latest;
  if (!isObject(base) || !isObject(edited) || !isObject(latest)) return edited;
  const names = new Set([latest, edited].flatMap(Object.keys));
  return Object.fromEntries(
    Array.from(names, (name) => [name, reapply(base[name], edited[name], latest[name])]),
  );
}

function readDraft(text: string): { typed?: unknown; settings?: Settings; failure?: Error } {
  let typed: unknown;
  try {
    typed = JSON.parse(text);
    return { typed, settings: resolveSettings(typed) };
  } catch (error) {
    return {
      typed,
      failure:
        typed === undefined
          ? new Error(`The JSON is not valid: ${(error as Error).message}`)
          : (error as Error),
    };
  }
}

function Editor({ version, ...saved }: GameView): JSX.Element {
  const { game, session } = usePlace();
  const action = useAction();
  const mayOperate = useMay('operate');
  const [edit, showEdit] = useState(() => drafts.get(session.game));
  const setEdit = (next: Edit | undefined): void => {
    drafts.set(session.game, next);
    showEdit(next);
  };
  const text = useMemo(() => {
    if (!edit) return toText(saved);
    const edited = edit.version === version ? undefined : readDraft(edit.text).typed;
    return edited === undefined ? edit.text : toText(reapply(edit.base, edited, saved));
  }, [edit, version]);
  const { typed, settings, failure } = useMemo(() => readDraft(text), [text]);
  const setText = (next: string): void => setEdit({ version, base: saved, text: next });
  const draft: Draft = {
    at: (path) => valueAt(typed ?? saved, path),
    set: (path, value) => setText(toText(withSetting(typed, path.split('.'), value))),
  };
  const changes = settings ? diffSettings(saved, settings) : [];

  const save = ({ note }: Fields, form: HTMLFormElement): void =>
    action.run(async () => {
      if (changes.length === 0)
        throw new Error(failure ? 'Mend the settings first.' : 'There is nothing to save.');
      const reply = await game
        .changeSettings('PUT', '', settings, { version, note: note?.trim() })
        .catch((error: Failure) => {
          if (error.kind !== 'stale-settings') throw error;
          throw new Error(
            'Someone else has changed the settings. Your edits are now shown against theirs: check them, and save again.',
          );
        });
      form.reset();
      // The draft stays until the page has read the new version, and then differs from it in nothing.
      setEdit({ version, base: settings as Settings, text: toText(settings) });
      return `Saved as version ${reply.version}.`;
    });
  return (
    <div class="columns">
      <div class="stack">
        <fieldset class="stack" disabled={!mayOperate || typed === undefined}>
          <Card
            title="Desired win rate"
            note="How often players should win, from 0 to 1. A level is picked from within the window around it."
          >
            <CurveFields draft={draft} />
            <Legend items={{}} lines={{ players: 'With your edits', muted: `Version ${version}` }} />
            <Chart options={curveChart(saved, settings ?? saved)} />
          </Card>
          <Card
            title="Pools"
            note="With none, every level is in the pool default. A pool with labels asks volunteers for answers until they agree."
          >
            <PoolFields draft={draft} />
          </Card>
          <Card title="Access">
            <OriginFields draft={draft} />
          </Card>
        </fieldset>
        <Card title="Every setting">
          <Field label="As JSON">
            <textarea
              {...VERBATIM}
              rows={14}
              readOnly={!mayOperate}
              value={text}
              onInput={(event) => setText(event.currentTarget.value)}
            />
          </Field>
        </Card>
      </div>
      <div class="sticky">
        <Card title="Changes" note={`Against version ${version}, which is in force.`}>
          {failure ? <Problem failure={failure} /> : <Changes changes={changes} none="None yet." />}
          {mayOperate ? (
            <Form onSubmit={save}>
              <Field label="Why">
                <input name="note" autocomplete="off" />
              </Field>
              <button type="submit" class="primary" aria-disabled={changes.length === 0}>
                Save
              </button>
              <button type="button" onClick={() => setEdit(undefined)}>
                Discard
              </button>
            </Form>
          ) : (
            <NeedsKey kind="an operator key" />
          )}
          {action.result}
        </Card>
      </div>
    </div>
  );
}

export function SettingsPage(): JSX.Element {
  const { game } = usePlace();
  const load = useLoad(() => game.get<GameView>(''));
  // A failed refresh must not take a draft with it.
  const last = useRef<GameView>(undefined);
  last.current = load.data ?? last.current;
  return (
    <>
      {last.current && <Problem failure={load.failure} />}
      <Loaded load={{ ...load, data: last.current }}>
        {(view) => (
          <>
            <Editor {...view} />
            <History current={view} />
          </>
        )}
      </Loaded>
    </>
  );
}

import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { keyIdOf, tidyId } from '../../../operator/pasted.ts';
import { rebuildGame } from '../../../operator/rebuild-game.ts';
import { USUAL_WAIT_SECONDS } from '../../../operator/status.ts';
import { type Filter, type Span, toSpan, voidOutcomes } from '../../../operator/void-outcomes.ts';
import { describeRebuild, describeVoid } from '../../../operator/wording.ts';
import type { Run } from '../../../service/repair/store.ts';
import { go } from '../address.ts';
import { useMay, usePlace } from '../context.ts';
import { Confirm, useAction } from '../parts/actions.tsx';
import { Field, type Fields, Form, fieldsOf, VERBATIM } from '../parts/forms.tsx';
import { Card, NeedsKey } from '../parts/layout.tsx';
import { useLoad } from '../parts/loading.tsx';
import { connect } from '../session.ts';

/** These take many requests, so one that fails is sent again. */
const RETRIES = 6;

function spanOf(from: string | undefined, to: string | undefined): Span | undefined {
  return toSpan(
    from ? Date.parse(from) : undefined,
    to ? Date.parse(to) : undefined,
    'A span must start before it ends.',
  );
}

function filterOf({ players = '', sentBy, from, to, guestsFrom, guestsTo }: Fields): Filter {
  const ids = players.split('\n').map(tidyId).filter(Boolean);
  const filter = {
    players: ids.length > 0 ? ids : undefined,
    sentBy: sentBy ? keyIdOf(sentBy) : undefined,
    guestsCreated: spanOf(guestsFrom, guestsTo),
    ...spanOf(from, to),
  };
  if (Object.values(filter).every((value) => value === undefined))
    throw new Error('Fill in at least one field.');
  return filter;
}

function VoidCard(): JSX.Element {
  const { session } = usePlace();
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);
  const start = (choices: { undo?: boolean; dryRun?: boolean }): void =>
    action.run(async (tell) => {
      // A time that is half filled in reads as empty, which would match far too much.
      if (!form.current?.reportValidity()) throw new Error('Give each time in full, or clear it.');
      const fields = fieldsOf(form.current);
      const filter = filterOf(fields);
      const game = connect(session, RETRIES);
      tell('Waiting for queued outcomes, which on AWS takes a minute');
      const drained = await game.waitForQueues(USUAL_WAIT_SECONDS);
      tell('Reading the log');
      const options = { ...choices, ban: fields.ban !== undefined };
      const result = await voidOutcomes(game, filter, options);
      const sentences = [
        describeVoid(result, options),
        !drained && 'Outcomes that were still queued were not looked at.',
        !choices.dryRun && result.changed > 0 && 'Rebuild to change the ratings.',
      ];
      return sentences.filter(Boolean).join(' ');
    });
  const time = (label: string, name: string): JSX.Element => (
    <Field label={label}>
      <input type="datetime-local" name={name} />
    </Field>
  );
  return (
    <Card
      title="1. Void outcomes"
      note="Nothing is deleted. An outcome must match every field that you fill in. Times are in your own zone."
    >
      <Form formRef={form} class="stack" onSubmit={() => start({ dryRun: true })}>
        <Field label="Players, one id on each line">
          <textarea {...VERBATIM} name="players" rows={3} />
        </Field>
        <div class="row">
          {time('Guests created from', 'guestsFrom')}
          {time('Guests created before', 'guestsTo')}
        </div>
        <div class="row">
          {time('Received from', 'from')}
          {time('Received before', 'to')}
          <Field label="Sent with the key of this id">
            <input {...VERBATIM} name="sentBy" />
          </Field>
        </div>
        <label class="tick">
          <input type="checkbox" name="ban" /> Also ban these players
        </label>
        <div class="row">
          <button type="submit" class="primary">
            Count
          </button>
          <Confirm
            question="The next rebuild will leave out every outcome that matches, and if the box is ticked their players are banned now. To see how many that is, cancel and press Count."
            onConfirm={() => start({})}
          >
            Void
          </Confirm>
          <Confirm
            question="Every outcome that matches will count again from the next rebuild."
            onConfirm={() => start({ undo: true })}
          >
            Restore
          </Confirm>
        </div>
      </Form>
      {action.result}
    </Card>
  );
}

function RebuildCard(): JSX.Element {
  const { game, session } = usePlace();
  const action = useAction();
  const run = useLoad(() => game.get<{ run?: Run }>('/rebuild')).data?.run;
  const start = (undo: boolean): void =>
    action.run(async (onPhase) =>
      describeRebuild(
        session.game,
        await rebuildGame(connect(session, RETRIES), { undo, wait: USUAL_WAIT_SECONDS, onPhase }),
      ),
    );
  return (
    <Card
      title="2. Rebuild the ratings"
      note="This rates the whole log again in this tab, without void outcomes, while play goes on. Keep the tab open until it ends."
    >
      {run && run.phase !== 'done' && !action.busy && (
        <p class="problem">
          The last {run.undo ? 'undo' : 'rebuild'} has not ended. Unless someone else is running it, start it
          again now, and it will carry on.
        </p>
      )}
      <div class="row">
        <Confirm
          question="Every rating will be worked out again. You can undo this."
          onConfirm={() => start(false)}
        >
          Rebuild
        </Confirm>
        {run && !(run.undo && run.phase === 'done') && (
          <Confirm
            question="The ratings from before the last rebuild will come back, with the outcomes that came since."
            onConfirm={() => start(true)}
          >
            Undo the last rebuild
          </Confirm>
        )}
      </div>
      {action.result}
    </Card>
  );
}

function DeleteCard(): JSX.Element {
  const { game, session } = usePlace();
  const action = useAction();
  const remove = ({ name }: Fields): void =>
    action.run(async () => {
      if (name !== session.game) throw new Error(`Type ${session.game} to delete it.`);
      await game.delete('');
      go({ page: 'games' });
      return 'Deleted.';
    });
  return (
    <Card
      title="Delete this game"
      note="Its keys, levels, players and log go with it. This cannot be undone."
    >
      <Form onSubmit={remove}>
        <Field label="Its name">
          <input {...VERBATIM} name="name" required />
        </Field>
        <button type="submit">Delete the game</button>
      </Form>
      {action.result}
    </Card>
  );
}

export function RepairPage(): JSX.Element {
  const { caller } = usePlace();
  if (!useMay('operate'))
    return (
      <Card title="Repair">
        <NeedsKey kind="an operator key" />
      </Card>
    );
  return (
    <>
      <VoidCard />
      <RebuildCard />
      {caller.role === 'admin' && <DeleteCard />}
    </>
  );
}

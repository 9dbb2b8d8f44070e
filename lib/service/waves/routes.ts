import { isDeepStrictEqual } from 'node:util';
import { type Enrolment, enrol, rulesFor } from '../../core/experiments/enrolment.ts';
import { InputError } from '../../core/input.ts';
import type { Player } from '../../core/player.ts';
import type { Rules } from '../../core/rules.ts';
import { countResults } from '../../core/tally.ts';
import {
  difficultySchema,
  type WaveEntry,
  type WaveVisit,
  waveSchema,
  waveStartSchema,
  waveVisitSchema,
} from '../../core/waves/messages.ts';
import { type SurveyEntry, surveyReceiptSchema, surveySchema } from '../../core/waves/questionnaire.ts';
import { applyWave, modelForRating, resumeWaves, waveFault } from '../../core/waves/rule.ts';
import type { Values, WaveState } from '../../core/waves/types.ts';
import { readEnrolment, saveEnrolment } from '../experiments/enrolments.ts';
import { spendOne } from '../guests/allowance.ts';
import { assertMayActFor } from '../http/credentials.ts';
import { Problem } from '../http/problem.ts';
import { type Call, defineRoute, type Route } from '../http/route.ts';
import { settleAll } from '../platform/batching.ts';
import { JournalStore } from '../play/store/journals.ts';
import { assertNotBanned, PlayerStore } from '../play/store/players.ts';

interface Known {
  stored: Player | undefined;
  enrolled: Enrolment | undefined;
}

async function lookUp({ services: { table }, game }: Call, player: string): Promise<Known> {
  const [stored, enrolled] = await settleAll([
    PlayerStore.of(table).unlessErased(game.uid, player),
    readEnrolment(table, game, player),
  ]);
  assertNotBanned(stored);
  return { stored: stored?.state, enrolled };
}

function readState({ services: { table }, game }: Call, player: string): Promise<WaveState | undefined> {
  return JournalStore.of(table).state({ game, player, kind: 'wave' });
}

interface Seat {
  rules: Rules;
  enrolment: Enrolment | undefined;
  resume(state: WaveState | undefined, start?: string): WaveState;
}

/** Enrols the player if they are due, and checks the request against the rules that they then play by. */
async function seat(
  call: Call,
  visit: WaveVisit,
  { stored, enrolled }: Known,
  traits?: Values,
): Promise<Seat> {
  const { game, services } = call;
  let enrolment = enrolled;
  if (!enrolment && game.rules.settings.experiment) {
    const state = await readState(call, visit.player);
    const due = enrol(game.rules, {
      ...visit,
      segment: visit.segment ?? state?.segment,
      isNew: !stored?.sequence && !state,
      time: Date.now(),
    });
    enrolment = due && (await saveEnrolment(services.table, game, due));
  }
  const rules = rulesFor(game.rules, enrolment);
  const { settings } = rules;
  const fault = waveFault(settings, visit, traits);
  if (fault) throw new InputError(fault);

  const lead =
    stored && countResults(stored.tally) > 0 ? stored.estimate.rating - settings.playerStart.rating : 0;
  return {
    rules,
    enrolment,
    resume(state, start = modelForRating(settings.waves, lead)) {
      const segment = visit.segment ?? state?.segment ?? enrolment?.segment;
      return resumeWaves(settings, state, { ...visit, segment }, start);
    },
  };
}

/** A repeat may leave out what the first one filled in, but may not say anything else. */
function assertRepeats<Entry>(first: Entry, sent: Partial<Entry>): void {
  // Compared as they are stored: JSON drops what is undefined, and turns -0 into 0.
  const [before, now] = JSON.parse(JSON.stringify([first, sent]));
  for (const field of Object.keys(now)) {
    if (!isDeepStrictEqual(now[field], before[field]))
      throw new Problem('id-reused', `id: this player has already used it, and \`${field}\` was different`);
  }
}

const startRoute = defineRoute({
  method: 'POST',
  path: '/waves/start',
  summary: "Get the difficulty of a player's first wave of a visit, and all that it takes to adapt offline.",
  roles: ['server', 'guest'],
  whenBudgetSpent: 'closed',
  body: waveVisitSchema,
  reply: waveStartSchema,
  async handle(call) {
    const { body: visit } = call;
    assertMayActFor(call.caller, visit.player);
    const [known, stored] = await settleAll([lookUp(call, visit.player), readState(call, visit.player)]);
    const { rules, resume } = await seat(call, visit, known);
    const { waves, adaptivity } = rules.settings;
    const state = resume(stored);
    return { difficulty: state.difficulty, variables: state.variables, rules: { waves, adaptivity }, state };
  },
});

const waveRoute = defineRoute({
  method: 'POST',
  path: '/waves',
  summary: 'Log a wave, once, and get the difficulty of the next.',
  roles: ['server', 'guest'],
  whenBudgetSpent: 'closed',
  body: waveSchema,
  reply: difficultySchema,
  async handle(call) {
    const { services, game, body: wave } = call;
    const { id, player, traits, declared, segment, play } = wave;
    assertMayActFor(call.caller, player);
    const journals = JournalStore.of(services.table);
    const address = { game, player, kind: 'wave' } as const;
    // A repeat gets its first answer, even if the settings or the allowance would now refuse it.
    const [known, logged] = await settleAll([lookUp(call, player), journals.entry<WaveEntry>(address, id)]);

    async function append(): Promise<WaveEntry> {
      const { rules, enrolment, resume } = await seat(call, wave, known, traits);
      await spendOne(call, wave);
      return journals.append<WaveState, WaveEntry>(address, id, (stored) => {
        const before = resume(stored, wave.start);
        const state = applyWave(rules.settings, before, traits);
        const entry = {
          id,
          player,
          sequence: state.waves,
          declared: state.declared,
          segment: state.segment,
          play: state.play,
          version: state.version,
          played: before.difficulty,
          traits,
          smoothed: state.traits,
          difficulty: state.difficulty,
          variables: state.variables,
          experiment: enrolment?.experiment,
          arm: enrolment?.arm,
          settings: rules.version,
          receivedAt: Date.now(),
        };
        return { state, entry };
      });
    }

    const entry = logged ?? (await append());
    assertRepeats(entry, { traits, declared, segment, play });
    return { difficulty: entry.difficulty, variables: entry.variables };
  },
});

const surveyRoute = defineRoute({
  method: 'POST',
  path: '/surveys',
  summary: "Store a player's answers to the CEGE questionnaire, once.",
  roles: ['server', 'guest'],
  whenBudgetSpent: 'closed',
  body: surveySchema,
  reply: surveyReceiptSchema,
  async handle(call) {
    const { services, game, body: survey } = call;
    const { id, player, questionnaire, answers } = survey;
    assertMayActFor(call.caller, player);
    const journals = JournalStore.of(services.table);
    const address = { game, player, kind: 'survey' } as const;
    const [{ enrolled }, state, logged] = await settleAll([
      lookUp(call, player),
      readState(call, player),
      journals.entry<SurveyEntry>(address, id),
    ]);

    async function add(): Promise<SurveyEntry> {
      const { version = state?.version, segment = state?.segment ?? enrolled?.segment } = survey;
      if (version === undefined) throw new InputError('version: is needed for a player who has no waves');
      await spendOne(call, survey);
      const entry = { id, player, questionnaire, version, segment, answers, receivedAt: Date.now() };
      return journals.add(address, id, entry);
    }

    const entry = logged ?? (await add());
    assertRepeats(entry, survey);
    const missing = answers.filter((answer) => answer === null).length;
    return { id, version: entry.version, segment: entry.segment, missing };
  },
});

export const waveRoutes: Route[] = [startRoute, waveRoute, surveyRoute];

import { bisectLeft, min } from 'd3-array';
import type { Settings } from '../../core/settings.ts';
import { known } from './column.ts';
import type { Entry, Ledger, Participant } from './ledger.ts';
import { DAY, type PlayerMeasure, type Rate } from './measures.ts';
import type { StudyOptions } from './options.ts';

/** More than this in one level is a fault or a lie, and one such value would swamp a mean. */
const MAX_SECONDS = (7 * DAY) / 1000;

/** A measure that cannot be known for a player is undefined, and they are left out of its test. */
export interface MeasuredPlayer
  extends Record<PlayerMeasure, number | undefined>,
    Record<Rate, boolean | undefined> {
  participant: Participant;
  /** Their first outcome or enrolment, in or out of the experiment. */
  joinedAt: number | undefined;
  /** Of those that count. */
  outcomes: number;
  /** Outcomes that were played outside the experiment. */
  outside: number;
  tutorials: number;
  attempted: number;
  completed: number;
}

export interface Measured {
  /** In the ledger's order. */
  players: MeasuredPlayer[];
  /** Visits the outcomes that count: those of the experiment, less its tutorials. */
  forEachCounted(visit: (entry: Readonly<Entry>, player: MeasuredPlayer) => void): void;
  /** Counted outcomes with no `seconds`, in a log that has some. */
  untimed: number;
  tooLong: number;
}

function blank(participant: Participant): MeasuredPlayer {
  return {
    participant,
    joinedAt: undefined,
    outcomes: 0,
    outside: 0,
    tutorials: 0,
    seconds: undefined,
    attempted: 0,
    completed: 0,
    highestCompleted: undefined,
    peakRating: undefined,
    visits: undefined,
    returned: undefined,
    returnedDay1: undefined,
    returnedDay7: undefined,
    started: false,
    finished: participant.finished,
    included: true,
  };
}

function isInStudy(ledger: Ledger, { row, player, namesArm }: Entry): boolean {
  if (ledger.outcomesNameArms) return namesArm;
  if (ledger.arms.size > 0 && player.arm === undefined) return false;
  return player.enrolledAt === undefined || !(ledger.time.at(row) < player.enrolledAt);
}

export function measurePlayers(ledger: Ledger, settings: Settings, options: StudyOptions): Measured {
  const players = ledger.players.map(blank);
  const tutorial = new Set(settings.tutorial);
  const isTutorial = ledger.levels.map(({ id }) => tutorial.has(id));
  const isCounted = new Uint8Array(ledger.rows);
  const ratings = Float64Array.from(
    ledger.players,
    ({ firstRating }) => firstRating ?? settings.playerStart.rating,
  );
  // Kept apart from the players until the end, since storing a fraction in one of them costs an allocation.
  const eachPlayer = (first: number): Float64Array => new Float64Array(players.length).fill(first);
  const firstTimes = eachPlayer(Number.POSITIVE_INFINITY);
  const peaks = eachPlayer(Number.NEGATIVE_INFINITY);
  const highestWins = eachPlayer(Number.NEGATIVE_INFINITY);
  const totalSeconds = eachPlayer(Number.NaN);
  let [untimed, tooLong] = [0, 0];

  ledger.forEach((entry) => {
    const {
      row,
      result,
      level,
      player: { index },
    } = entry;
    const player = players[index] as MeasuredPlayer;
    const time = ledger.time.at(row);
    if (time < (firstTimes[index] as number)) firstTimes[index] = time;
    const before = ratings[index] as number;
    const after = ledger.ratingAfter.at(row);
    const isInside = isInStudy(ledger, entry);
    // What they do outside before their first counted outcome sets the rating that they enter with.
    if (isInside || player.outcomes === 0) ratings[index] = after;
    if (!isInside) player.outside++;
    else if (isTutorial[level.index]) player.tutorials++;
    if (isInside && level.id === options.finishLevel) player.finished = true;
    if (!isInside || isTutorial[level.index]) return;

    isCounted[row] = 1;
    peaks[index] = Math.max(player.outcomes === 0 ? before : (peaks[index] as number), after);
    player.outcomes++;
    const seconds = ledger.seconds.at(row);
    if (Number.isNaN(seconds)) untimed++;
    else if (seconds > MAX_SECONDS) tooLong++;
    else totalSeconds[index] = (totalSeconds[index] || 0) + seconds;
    if (result !== 'skip') player.attempted++;
    if (result !== 'win') return;
    player.completed++;
    highestWins[index] = Math.max(highestWins[index] as number, ledger.levelRating.at(row));
  });

  const knowsSeconds = totalSeconds.some(Number.isFinite);
  const knowsFinish = players.some(({ finished }) => finished !== undefined);
  for (const player of players) {
    const { index, enrolledAt, firstSeenAt } = player.participant;
    player.joinedAt = min([enrolledAt, firstSeenAt, known(firstTimes[index] as number)], (time) => time);
    player.started = player.attempted > 0;
    player.seconds = knowsSeconds && player.outcomes === 0 ? 0 : known(totalSeconds[index] as number);
    player.highestCompleted = known(highestWins[index] as number);
    player.peakRating = known(peaks[index] as number) ?? ratings[index];
    if (knowsFinish) player.finished ??= false;
  }
  const forEachCounted: Measured['forEachCounted'] = (visit) =>
    ledger.forEach((entry) => {
      if (isCounted[entry.row]) visit(entry, players[entry.player.index] as MeasuredPlayer);
    });
  const measured = { players, forEachCounted, tooLong, untimed: knowsSeconds ? untimed : 0 };
  measureReturns(ledger, measured, options.visitGap * 60_000);
  return measured;
}

/** A log need not be in order of time, so each player's times are gathered and sorted. */
function measureReturns(ledger: Ledger, { players, forEachCounted }: Measured, visitGap: number): void {
  let total = 0;
  const starts = Uint32Array.from(players, ({ outcomes }) => {
    total += outcomes;
    return total - outcomes;
  });
  const ends = starts.slice();
  const allTimes = new Float64Array(total).fill(Number.NaN);
  forEachCounted(({ row, player: { index } }) => {
    const time = ledger.time.at(row);
    const end = ends[index] as number;
    if (Number.isNaN(time)) return;
    allTimes[end] = time;
    ends[index] = end + 1;
  });
  let logEnd = Number.NEGATIVE_INFINITY;
  for (let at = 0; at < total; at++) if ((allTimes[at] as number) > logEnd) logEnd = allTimes[at] as number;
  if (logEnd === Number.NEGATIVE_INFINITY) return;

  for (const [index, player] of players.entries()) {
    const times = allTimes.subarray(starts[index], ends[index]).sort();
    if (times.length === 0 && player.outcomes > 0) continue;
    // Someone who was enrolled and played nothing still came once.
    const first = times[0] ?? player.participant.enrolledAt;
    let [visits, previous] = [1, first ?? 0];
    for (const time of times) {
      if (time - previous > visitGap) visits++;
      previous = time;
    }
    const playedOn = (day: number): boolean | undefined => {
      // With no time to count from, nobody knows whether their day has begun.
      if (first === undefined) return undefined;
      const dawn = first + day * DAY;
      return dawn > logEnd ? undefined : (times[bisectLeft(times, dawn)] ?? Infinity) < dawn + DAY;
    };
    player.visits = visits;
    player.returned = visits > 1;
    player.returnedDay1 = playedOn(1);
    player.returnedDay7 = playedOn(7);
  }
}

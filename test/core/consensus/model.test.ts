import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { addVote, conclude, disagreement } from '../../../lib/core/consensus/belief.ts';
import { addTrial, teachCrowd } from '../../../lib/core/consensus/crowd.ts';
import { checkedLesson, lessonsOf } from '../../../lib/core/consensus/grading.ts';
import { consensusSchema } from '../../../lib/core/consensus/settings.ts';
import { tryOnGold } from '../../../lib/core/consensus/trial.ts';
import { accuracyOf, goldShare, isProven, teachVolunteer } from '../../../lib/core/consensus/volunteer.ts';
import { weigh } from '../../../lib/core/consensus/vote.ts';
import { createRandom } from '../../../lib/core/random.ts';

const ask = (labels) => consensusSchema.parse({ labels });
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const two = ask(['sand', 'coral']);
const four = ask(['sand', 'coral', 'rock', 'weed']);
const many = ask(times(200, (index) => `species-${index}`));

const lesson = (said, truth, checked = true) => ({ said, truth, confidence: checked ? 1 : 0.9, checked });
/** Lessons whose truth takes each label in turn. */
const lessons = ({ labels }, length, say, checked = true) =>
  times(length, (index) =>
    lesson(say(labels[index % labels.length], index), labels[index % labels.length], checked),
  );
const taught = (list) => list.reduce(teachVolunteer, undefined);
const beliefOf = (votes) => votes.reduce(addVote, undefined);
const vote = (answer, weight) => ({ answer, weight });
const bytes = (value) => Buffer.byteLength(JSON.stringify(value));
const truly = (truth) => truth;

describe('settings', () => {
  it.each([
    [{ labels: ['a'] }],
    [{ labels: ['a', 'a'] }],
    [{ labels: ['a', 'é'.repeat(33)] }],
    [{ labels: [...many.labels, 'one more'] }],
    [{ labels: ['a', 'b'], maxAnswers: 101 }],
    [{ labels: ['a', 'b'], minAnswers: 5, maxAnswers: 4 }],
  ])('refuses bad settings %#', (settings) => {
    expect(consensusSchema.safeParse(settings).success).toBe(false);
  });
});

describe('a volunteer', () => {
  it.each([two, four, many])('is proven by nine right of ten or so %#', (question) => {
    const wrongOnce = (truth, index) => (index === 3 ? question.labels[0] : truth);
    expect(isProven(question, taught(lessons(question, 11, wrongOnce)))).toBe(true);
    expect(isProven(question, taught(lessons(question, 2, truly)))).toBe(false);
  });

  it('is not proven by agreement', () => {
    expect(isProven(four, taught(lessons(four, 100, truly, false)))).toBe(false);
  });

  it.each([0.5, 0.95, 1])('is never proven by one label that is true %d of the time', (share) => {
    const random = createRandom(1);
    let volunteer;
    for (let index = 0; index < 1000; index++) {
      volunteer = teachVolunteer(
        volunteer,
        lesson('species-0', random() < share ? 'species-0' : many.labels[index % 200]),
      );
      expect(isProven(many, volunteer)).toBe(false);
    }
  });

  it('is seldom proven by tossing a coin', () => {
    const random = createRandom(2);
    const guessers = times(500, () => taught(lessons(two, 12, () => two.labels[Math.floor(random() * 2)])));
    expect(guessers.filter((guesser) => isProven(two, guesser)).length).toBeLessThan(10);
  });

  it('gets most gold when new, less when doubtful and little when proven', () => {
    const doubtful = goldShare(two, taught(lessons(two, 30, () => 'sand')));
    expect(goldShare(two, undefined)).toBeGreaterThan(doubtful);
    expect(doubtful).toBeGreaterThan(0.2);
    expect(goldShare(two, taught(lessons(two, 10, truly)))).toBeLessThanOrEqual(0.1);
  });

  it('has an accuracy that follows a change of habits', () => {
    const turned = taught([...lessons(two, 1000, truly), ...lessons(two, 1000, () => 'sand')]);
    expect(accuracyOf(two, undefined, turned)).toBeCloseTo(0.5, 1);
  });
});

describe('a vote', () => {
  it("has the log odds of three in four, for a new pool's newcomer with two labels", () => {
    expect(weigh(two, undefined, undefined, 'sand', false)).toEqual(vote('sand', 1.1));
  });

  it('counts for little when its volunteer always says that, and for more when they seldom do', () => {
    const spammer = taught(lessons(two, 60, () => 'sand'));
    expect(weigh(two, undefined, spammer, 'sand', false).weight).toBeLessThan(0.2);
    const shy = taught(lessons(two, 60, (truth, index) => (index % 4 === 1 ? 'sand' : truth)));
    const weightOf = (answer) => weigh(two, undefined, shy, answer, false).weight;
    expect(weightOf('coral')).toBeGreaterThan(2 * weightOf('sand'));
  });

  it('lends weight to a label that the crowd mistakes for it', () => {
    const crowd = lessons(four, 200, (truth, index) => (index % 8 === 2 ? 'coral' : truth)).reduce(
      teachCrowd,
      undefined,
    );
    expect(weigh(four, crowd, undefined, 'coral', false).near).toEqual([['rock', expect.any(Number)]]);
  });

  it('rises with agreement for the trusted, but with gold alone for a guest, whom agreement can lower', () => {
    const weightOf = (list, isGuest) => weigh(four, undefined, taught(list), 'sand', isGuest).weight;
    const newcomer = weightOf([], true);
    expect(weightOf(lessons(four, 40, truly, false), false)).toBeGreaterThan(newcomer);
    expect(weightOf(lessons(four, 40, truly, false), true)).toBe(newcomer);
    expect(weightOf(lessons(four, 40, truly), true)).toBeGreaterThan(newcomer);
    expect(
      weightOf(
        lessons(four, 40, () => 'sand', false),
        true,
      ),
    ).toBeLessThan(newcomer);
  });
});

describe('the crowd', () => {
  const honest = lessons(two, 1000, (truth, index) =>
    index % 5 === 0 ? two.labels[1 - (index % 2)] : truth,
  ).reduce(teachCrowd, undefined);

  it('is not bent far by one volunteer who gets 300 gold levels wrong', () => {
    let [crowd, volunteer] = [honest, undefined];
    for (const { said, truth } of lessons(two, 300, (label) => (label === 'sand' ? 'coral' : 'sand'))) {
      const learned = checkedLesson(weigh(two, crowd, volunteer, said, true), truth);
      [crowd, volunteer] = [teachCrowd(crowd, learned), teachVolunteer(volunteer, learned)];
    }
    expect(accuracyOf(two, crowd, undefined)).toBeGreaterThan(0.78);
  });

  it('is not bent far by endless agreement', () => {
    const bent = times(4000, () => lesson('sand', 'sand', false)).reduce(teachCrowd, honest);
    expect(accuracyOf(two, bent, undefined)).toBeLessThan(0.84);
    const votes = times(3, () => weigh(two, bent, undefined, 'coral', true));
    expect(conclude(two, bent, beliefOf(votes)).confidence).toBeGreaterThan(0.5);
  });

  it.each([0.75, 0.92])('comes to state %d where mock tasks are right that often', (share) => {
    const random = createRandom(3);
    const crowd = times(2000, () => ({ logOdds: 3, right: random() < share })).reduce(addTrial, undefined);
    expect(Math.abs(conclude(two, crowd, beliefOf([vote('sand', 3)])).confidence - share)).toBeLessThan(0.03);
  });
});

describe('a belief', () => {
  it('goes by weight, and starts at half the log odds', () => {
    const found = conclude(two, undefined, beliefOf([vote('sand', 1), vote('coral', 4), vote('sand', 1)]));
    expect(found).toEqual({ answer: 'coral', confidence: expect.closeTo(1 / (1 + Math.exp(-1)), 6) });
  });

  it('is a guess after a vote of no weight', () => {
    expect(conclude(four, undefined, beliefOf([vote('rock', 0)]))).toEqual({
      answer: 'rock',
      confidence: expect.closeTo(0.25, 6),
    });
  });

  it('finds a leader that comes after many stray answers', () => {
    const strays = times(50, (index) => vote(many.labels[index], 3));
    const belief = beliefOf([...strays, ...times(3, () => vote('species-99', 2))]);
    expect(conclude(many, undefined, belief).answer).toBe('species-99');
  });

  it('shows disagreement only between answers that were given', () => {
    const near = { ...vote('sand', 2), near: [['rock', 1]] };
    expect(disagreement(beliefOf([near, near]))).toBe(0);
    expect(disagreement(beliefOf([near, near, vote('rock', 2)]))).toBe(0.5);
    expect(disagreement(beliefOf([near, vote('rock', 2)]))).toBe(1);
  });
});

describe('trials and grades', () => {
  it('ends a mock task when a real one would retire, and says whether it was right', () => {
    const first = tryOnGold(two, undefined, undefined, vote('sand', 5), 'coral');
    expect(first.trial).toBeUndefined();
    expect(tryOnGold(two, undefined, first.running, vote('sand', 1), 'coral')).toEqual({
      running: undefined,
      trial: { logOdds: 6, right: false },
    });
  });

  it('grades nobody by an agreement that rests on their own answer', () => {
    const graded = lessonsOf(two, undefined, [vote('sand', 6), vote('coral', 2), vote('sand', 1)], 'sand');
    expect(graded).toMatchObject([
      undefined,
      { said: 'coral', truth: 'sand', checked: false },
      { said: 'sand', truth: 'sand' },
    ]);
    expect(lessonsOf(two, undefined, [vote('sand', 6)], 'sand')).toEqual([undefined]);
  });
});

describe('any history', () => {
  const names = [
    ['__proto__', 'constructor'],
    four.labels,
    many.labels,
    times(200, (index) => `${index}`.padEnd(64, 'x')),
  ];

  it.each(names.map((labels) => [labels]))('leaves small, finite state that survives JSON %#', (labels) => {
    const question = ask(labels);
    const label = fc.constantFrom(...labels);
    const step = fc.tuple(label, fc.option(label, { freq: 2 }), fc.boolean());
    const scale = labels[0].length === 64 ? 2 : 1;
    const property = fc.property(fc.array(step, { minLength: 1, maxLength: 300, size: 'max' }), (steps) => {
      const history = steps.map(([truth, said, checked]) => lesson(said ?? truth, truth, checked));
      const [volunteer, crowd] = [taught(history), history.reduce(teachCrowd, undefined)];
      const votes = history
        .slice(0, 20)
        .map(({ said, checked }) => weigh(question, crowd, volunteer, said, checked));
      const belief = beliefOf(votes);
      const state = { volunteer, crowd, votes, belief };
      expect(JSON.parse(JSON.stringify(state))).toEqual(state);
      expect(bytes(volunteer)).toBeLessThan(360 * scale);
      expect(bytes(crowd)).toBeLessThan(3000);
      expect(Math.max(...votes.map(bytes))).toBeLessThan(110 * scale);
      expect(bytes(belief)).toBeLessThan(210 * scale);
      expect(votes.every(({ weight }) => weight >= 0)).toBe(true);
      const { answer, confidence } = conclude(question, crowd, belief);
      expect(votes.map((cast) => cast.answer)).toContain(answer);
      expect(confidence > 0 && confidence <= 1).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 8 });
  });
});

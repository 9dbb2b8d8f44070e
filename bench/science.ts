// Consensus against a fixed count with a majority vote, on simulated volunteers, a tenth of whom always give one answer.
import { playScience } from '../test/support/science-world.ts';
import { printTable } from './support/results.ts';

const WORLDS = [
  { seed: 1, tasks: 2000, volunteers: 60, labels: 4, ease: 0.5 },
  { seed: 2, tasks: 2000, volunteers: 200, labels: 2, ease: 0.5 },
  { seed: 3, tasks: 2000, volunteers: 100, labels: 20, ease: 1 },
  { seed: 4, tasks: 2000, volunteers: 30, labels: 3, ease: -0.3 },
];

printTable(
  'Routing',
  [
    'Labels',
    'Volunteers',
    'Method',
    'Right',
    'Answers a task',
    'Correlation',
    'Most open',
    'Weaker half wins',
    'Stronger half wins',
  ],
  WORLDS.flatMap((world) => {
    const consensus = playScience(world);
    // Rounded up, so that the fixed count never has less effort.
    const fixed = playScience(world, Math.ceil(consensus.effort));
    return Object.entries({ consensus, 'fewest-results': fixed }).map(
      ([method, { right, effort, correlation, mostOpen, winRates }]) => [
        world.labels,
        world.volunteers,
        method,
        right,
        effort,
        correlation,
        mostOpen,
        ...winRates,
      ],
    );
  }),
);

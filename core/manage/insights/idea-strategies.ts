import type { Strategy } from '../../contract/insight-advice.ts';

/** What one idea is built on. Records are cited as `[id]`; a part is undefined when memory has nothing for it. */
interface Material {
  decision: string | undefined;
  problem: string | undefined;
  /** A note that has nothing to do with the goal. */
  stranger: string | undefined;
  constraint: string | undefined;
  /** How often this strategy has been applied to this goal before. */
  round: number;
}

const SCAMPER = [
  ['Substitute', 'Which part of it could be swapped for something simpler?'],
  ['Combine', 'What could it be merged with, so that one piece does two jobs?'],
  ['Adapt', 'What small change would make it serve the goal?'],
  ['Modify', 'What happens at ten times the size, or a tenth?'],
  ['Put to another use', 'What else could it do as it stands?'],
  ['Eliminate', 'What would break if it were removed, and does that matter?'],
  ['Reverse', 'What if its steps ran in the opposite order?'],
] as const;

const FIELDS = [
  'a post office',
  'a restaurant kitchen',
  'air traffic control',
  'a lending library',
  'an immune system',
];
const OBJECTS = ['a lighthouse', 'a seed bank', 'a zip', 'a metronome', 'a canal lock', 'a beehive'];

function pick<Item>(items: readonly [Item, ...Item[]] | readonly Item[], round: number): Item {
  return items[round % items.length] as Item;
}

const sentences = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(' ');

export const APPLY_STRATEGY: Record<Strategy, (material: Material) => { angle: string; description: string }> = {
  scamper({ decision, problem, round }) {
    const [verb, question] = pick(SCAMPER, round);
    return {
      angle: verb,
      description: sentences(
        `Start from ${decision ?? 'the way it works today'}.`,
        question,
        problem && `Check the result against ${problem}.`,
      ),
    };
  },
  analogy: ({ decision, problem, round }) => ({
    angle: 'By analogy',
    description: sentences(
      `Describe ${problem ?? 'the obstacle'} without any of this project's words.`,
      `How does ${pick(FIELDS, round)} deal with the same thing? Carry that mechanism over.`,
      decision && `Say where it fits with ${decision}.`,
    ),
  }),
  'first-principles': ({ decision, problem }) => ({
    angle: 'From first principles',
    description: sentences(
      `List the assumptions behind ${decision ?? 'the present design'}, and strike out those that are only habit.`,
      problem && `Find the one that led to ${problem}.`,
      'Design the least that reaches the goal from what remains.',
    ),
  }),
  'random-stimulus': ({ decision, problem, stranger, round }) => ({
    angle: 'From something unrelated',
    description: sentences(
      `Name three properties of ${stranger ?? pick(OBJECTS, round)}.`,
      `Apply each to ${problem ?? decision ?? 'the goal'}, and keep the one that suggests something not yet tried.`,
    ),
  }),
  'constraint-inversion': ({ decision, problem, constraint }) => ({
    angle: 'Invert a constraint',
    description: sentences(
      `Suppose the opposite of ${constraint ? `“${constraint}”` : (decision ?? 'the tightest constraint')}, and design for that.`,
      'Then restore the constraint and keep what survives.',
      problem ? `Would ${problem} still arise?` : constraint && decision && `Would ${decision} still hold?`,
    ),
  }),
};

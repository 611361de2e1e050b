import type { Strategy } from '../../contract/insight-advice.ts';
import { type Message, say, sentences } from '../../contract/message.ts';

/** What one idea is built on. Records are cited as `[id]`; a part is undefined when memory has nothing for it. */
interface Material {
  decision: Message | undefined;
  problem: Message | undefined;
  /** A note that has nothing to do with the goal. */
  stranger: Message | undefined;
  constraint: Message | undefined;
  /** How often this strategy has been applied to this goal before. */
  round: number;
}

const SCAMPER = [
  [say('Substitute'), say('Which part of it could be swapped for something simpler?')],
  [say('Combine'), say('What could it be merged with, so that one piece does two jobs?')],
  [say('Adapt'), say('What small change would make it serve the goal?')],
  [say('Modify'), say('What happens at ten times the size, or a tenth?')],
  [say('Put to another use'), say('What else could it do as it stands?')],
  [say('Eliminate'), say('What would break if it were removed, and does that matter?')],
  [say('Reverse'), say('What if its steps ran in the opposite order?')],
] as const;

const FIELDS = [
  say('a post office'),
  say('a restaurant kitchen'),
  say('air traffic control'),
  say('a lending library'),
  say('an immune system'),
];
const OBJECTS = [
  say('a lighthouse'),
  say('a seed bank'),
  say('a zip'),
  say('a metronome'),
  say('a canal lock'),
  say('a beehive'),
];

function pick<Item>(items: readonly [Item, ...Item[]] | readonly Item[], round: number): Item {
  return items[round % items.length] as Item;
}

export const APPLY_STRATEGY: Record<Strategy, (material: Material) => { angle: Message; description: Message }> = {
  scamper({ decision, problem, round }) {
    const [verb, question] = pick(SCAMPER, round);
    return {
      angle: verb,
      description: sentences(
        say('Start from {decision}.', { decision: decision ?? say('the way it works today') }),
        question,
        problem && say('Check the result against {problem}.', { problem }),
      ),
    };
  },
  analogy: ({ decision, problem, round }) => ({
    angle: say('By analogy'),
    description: sentences(
      say("Describe {problem} without any of this project's words.", { problem: problem ?? say('the obstacle') }),
      say('How does {field} deal with the same thing? Carry that mechanism over.', { field: pick(FIELDS, round) }),
      decision && say('Say where it fits with {decision}.', { decision }),
    ),
  }),
  'first-principles': ({ decision, problem }) => ({
    angle: say('From first principles'),
    description: sentences(
      say('List the assumptions behind {decision}, and strike out those that are only habit.', {
        decision: decision ?? say('the present design'),
      }),
      problem && say('Find the one that led to {problem}.', { problem }),
      say('Design the least that reaches the goal from what remains.'),
    ),
  }),
  'random-stimulus': ({ decision, problem, stranger, round }) => ({
    angle: say('From something unrelated'),
    description: sentences(
      say('Name three properties of {stranger}.', { stranger: stranger ?? pick(OBJECTS, round) }),
      say('Apply each to {problem}, and keep the one that suggests something not yet tried.', {
        problem: problem ?? decision ?? say('the goal'),
      }),
    ),
  }),
  'constraint-inversion': ({ decision, problem, constraint }) => ({
    angle: say('Invert a constraint'),
    description: sentences(
      say('Suppose the opposite of {constraint}, and design for that.', {
        constraint: constraint ?? decision ?? say('the tightest constraint'),
      }),
      say('Then restore the constraint and keep what survives.'),
      problem
        ? say('Would {problem} still arise?', { problem })
        : constraint && decision && say('Would {decision} still hold?', { decision }),
    ),
  }),
};

export interface Step {
  name: string;
  after: string[];
}

/** Does each step as soon as those that it comes after have succeeded. Names outside `steps` are not waited for. */
export async function inOrder<Each extends Step>(steps: Each[], work: (step: Each) => Promise<boolean>): Promise<void> {
  const outcomes = new Map<Each, Promise<boolean>>();
  function outcomeOf(step: Each, trail: Each[]): Promise<boolean> {
    // Jobs from two versions of a file can come after one another.
    if (trail.includes(step)) return Promise.resolve(true);
    const known = outcomes.get(step);
    if (known) return known;
    const earlier = steps
      .filter(({ name }) => step.after.includes(name))
      .map((each) => outcomeOf(each, [...trail, step]));
    const outcome = Promise.all(earlier).then((results) => !results.includes(false) && work(step));
    outcomes.set(step, outcome);
    return outcome;
  }
  await Promise.all(steps.map((step) => outcomeOf(step, [])));
}

/** The same steps, each now coming after those that came after it. */
export function reversed<Each extends Step>(steps: Each[]): Each[] {
  const followers = (name: string) => steps.filter(({ after }) => after.includes(name)).map((step) => step.name);
  return steps.map((step) => ({ ...step, after: followers(step.name) }));
}

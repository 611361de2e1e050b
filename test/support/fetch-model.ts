import { fetchModel } from '../../build/fetch-model.ts';

/** Runs once before the suites. Offline, those that need the model say so and are skipped. */
export async function setup() {
  await fetchModel().catch((error) => console.error(error.message));
}

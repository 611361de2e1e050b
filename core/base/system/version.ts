import manifest from '../../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** The Node that Mio is built and tested on. */
export const NODE_VERSION: string = manifest.devDependencies.node;

/** Negative when `a` is the older release. */
export function compareVersions(a: string, b: string): number {
  const parts = (text: string) => text.split('.', 3).map((part) => Number.parseInt(part, 10) || 0);
  const right = parts(b);
  return (
    parts(a)
      .map((part, index) => part - (right[index] ?? 0))
      .find((difference) => difference !== 0) ?? 0
  );
}

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';

const GIT_URL = /^(git(\+\w+)?:\/\/|(github|gitlab|bitbucket):)/;
const TARBALL = /\.(tgz|tar\.gz)$/;

/**
 * What to hand to npm for a tarball or a git URL. Anything else is refused: npm would take a bare word for a
 * registry package, and this project owns no name there.
 */
export function npmSpec(source: string, cwd: string): string {
  if (GIT_URL.test(source)) return source;
  const url = URL.parse(source);
  if (url && /^(https?|ssh|file):\/\//.test(source) && !TARBALL.test(url.pathname)) return `git+${source}`;
  if (url && /^https?:\/\//.test(source)) return source;
  if (/^[\w.-]+@[\w.-]+:[\w~/]/.test(source) && /\.git(#|$)/.test(source)) return `git+ssh://${source}`;
  const file = source.startsWith('file://') ? fileURLToPath(source) : resolve(cwd, source.replace(/^file:/, ''));
  if (!TARBALL.test(file)) {
    throw new MioError(
      'invalid_input',
      say('"{source}" is neither a tarball nor a git URL. Mio is never installed by a registry name.', { source }),
    );
  }
  if (!existsSync(file))
    throw new MioError('not_found', say('There is no file {file}. Name the new tarball or a git URL.', { file }));
  return file;
}

// Glob libraries compile to a regular expression, which a few stars can keep backtracking for seconds, inside a hook.
// This follows all the places in the path that the glob could have reached, so time grows only with the two lengths.
import { isAbsolute } from 'node:path';

const TOKEN = /\*{2,}\/?|\\.|\[[^\]/]+\]|./gs;

function inClass(members: string, character: string): boolean {
  const listed = members.replace(/^[!^]/, '');
  const ranges = [...listed.matchAll(/(.)(?:-(.))?/gs)];
  return ranges.some(([, from = '', to = from]) => from <= character && character <= to) === (listed === members);
}

/** Where a token can end when it starts at any of these places. */
function advance(token: string, path: string, places: Set<number>): Set<number> {
  const ends = new Set<number>();
  if (token[0] === '*') {
    for (let at = 0, isOpen = false; at <= path.length; at++) {
      if (places.has(at) || (isOpen && (!token.endsWith('/') || path[at - 1] === '/'))) ends.add(at);
      isOpen = (isOpen || places.has(at)) && (token !== '*' || path[at] !== '/');
    }
    return ends;
  }
  const literal = token.replace(/^\\(?=.)/, '');
  for (const at of places) {
    const character = path[at] ?? '/';
    // Brackets are also folder names in web routers.
    if (path.startsWith(literal, at)) ends.add(at + literal.length);
    if (character === '/') continue;
    if (token === '?' || (/^\[./.test(token) && inClass(token.slice(1, -1), character))) ends.add(at + 1);
  }
  return ends;
}

/** As in .gitignore, a glob without a slash matches at any depth, and a folder covers what is in it. */
export function covers(glob: string, path: string): boolean {
  const bare = glob.replace(/\/$/, '');
  if (`${path}/`.startsWith(`${bare}/`)) return true;
  if (isAbsolute(path) !== isAbsolute(glob) || path.startsWith('../')) return false;
  const braces: { starts: Set<number>; ends: number[] }[] = [];
  let places = new Set([0]);
  for (const [token] of (bare.includes('/') ? bare : `**/${bare}`).matchAll(TOKEN)) {
    const brace = braces.at(-1);
    if (token === '{') braces.push({ starts: places, ends: [] });
    else if (brace && token === ',') {
      brace.ends.push(...places);
      places = brace.starts;
    } else if (brace && token === '}') {
      places = new Set([...brace.ends, ...places]);
      braces.pop();
    } else places = advance(token, path, places);
    if (places.size === 0 && braces.length === 0) return false;
  }
  return [...places].some((at) => (path[at] ?? '/') === '/');
}

/** Whether one of a note's globs, as they are stored, covers the path. */
export function isTiedTo(note: { paths: string }, path: string): boolean {
  return JSON.parse(note.paths).some((glob: string) => covers(glob, path));
}

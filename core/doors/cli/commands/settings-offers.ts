// What follows a change of what is read: stored turns that lie outside it, and the time for which something was kept out.
import { plural } from '../../../base/system/text.ts';
import { type Narrowing, narrowings, type Outside, type Settings, widenings } from '../../../contract/settings.ts';
import { agrees } from '../asking.ts';
import type { Cli } from '../cli.ts';
import { plain } from '../terminal.ts';

export function describeOutside({ turns, sessions, notes, parts }: Outside): string {
  const reasons = parts.map((part) => `${part.name ?? 'older than the history to read'}: ${part.turns + part.notes}`);
  const held = [
    turns > 0 && `${plural(turns, 'turn')} from ${plural(sessions, 'session')}`,
    notes > 0 && `${plural(notes, 'note')} from agents' own memories`,
  ];
  return plain(`${held.filter(Boolean).join(' and ')} (${reasons.join('; ')})`);
}

export const CAUGHT_UP = 'It is read as soon as Mio observes; "mio observe --once" reads it now.';

const command = (verb: string, setting: Narrowing, names: string[] = []) =>
  `"${['mio settings', verb, setting, ...names].join(' ')}"`;

export async function makeOffers(cli: Cli, before: Settings, after: Settings): Promise<void> {
  const { terminal } = cli;
  for (const part of narrowings(before, after)) {
    const outside = await cli.invoke('settings.outside', { parts: [part] });
    if (outside.parts.length === 0) continue;
    terminal.note(`Mio still holds ${describeOutside(outside)}.`);
    if (await agrees(cli, 'Delete what lies outside, from the backups too?')) {
      terminal.note(`Deleted ${describeOutside(await cli.invoke('settings.prune', { parts: [part] }))}.`);
    } else terminal.note(`${command('prune', part.setting, part.names)} deletes what lies outside.`);
  }
  for (const part of widenings(before, after)) {
    terminal.note('Mio reads what is done from now on. What was done while it was kept out stays unread.');
    if (await agrees(cli, 'Read that too?')) {
      await cli.invoke('settings.catchUp', { parts: [part] });
      terminal.note(CAUGHT_UP);
    } else terminal.note(`${command('catch-up', part.setting, part.names)} reads that too.`);
  }
}

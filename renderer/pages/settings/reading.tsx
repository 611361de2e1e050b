// Changes of what Mio reads, with the question that follows each.
import {
  type Exclusion,
  isRead,
  narrowings,
  type SettingPart,
  type Settings,
} from '../../../core/contract/settings.ts';
import { call } from '../../data/bridge.ts';
import { changeSettings, setListed } from '../../data/settings.ts';
import { FormDialog, openDialog } from '../../ui/dialog.tsx';
import { Card, CardRow } from '../../ui/layout.tsx';
import { toast } from '../../ui/toast.tsx';
import { t } from './reading-words.ts';

function amount({ turns, notes }: { turns: number; notes: number }): string {
  if (notes === 0) return t.turns(turns);
  return turns === 0 ? t.notes(notes) : t.both(t.turns(turns), t.notes(notes));
}

async function offerToDelete(parts: SettingPart[]): Promise<void> {
  const outside = await call('settings.outside', { parts });
  if (outside.parts.length === 0) return;
  openDialog(
    <FormDialog
      danger
      title={outside.notes > 0 ? t.deleteAll(amount(outside)) : t.outsideTitle(outside.turns, outside.sessions)}
      description={t.outsideHint}
      cancelLabel={t.keep}
      submitLabel={t.delete}
      onSubmit={async () => toast(t.deleted(amount(await call('settings.prune', { parts }))))}
    >
      <Card>
        {outside.parts.map(({ setting, name, ...held }, index) => (
          <CardRow key={`${setting}${index}`} title={name ?? t.older}>
            {amount(held)}
          </CardRow>
        ))}
      </Card>
    </FormDialog>,
  );
}

/** Offers to delete the stored turns that the change leaves outside. */
export async function changeReading(changes: Partial<Settings>): Promise<void> {
  const before = await call('settings.get', {});
  await changeSettings(changes);
  await offerToDelete(narrowings(before, { ...before, ...changes }));
}

export interface Subject {
  of: 'host' | 'project';
  id: string;
  name: string;
}

export function learnsFrom(settings: Settings, { of, id }: Subject): boolean {
  return of === 'host' ? isRead(settings, id) : !settings.excludedProjects.includes(id);
}

export async function setLearning({ of, id, name }: Subject, on: boolean): Promise<void> {
  const setting = of === 'host' ? 'excludedHosts' : 'excludedProjects';
  const parts: SettingPart<Exclusion>[] = [{ setting, names: [id] }];
  const wasExcluded = (await call('settings.get', {}))[setting].includes(id);
  await setListed(setting, id, !on);
  if (!on) return offerToDelete(parts);
  if (of === 'host') await setListed('chosenHosts', id, true);
  if (!wasExcluded) return;
  openDialog(
    <FormDialog
      title={t.catchUpTitle(name)}
      description={t.catchUpHint}
      cancelLabel={t.leaveUnread}
      submitLabel={t.catchUp}
      onSubmit={() => call('settings.catchUp', { parts })}
    />,
  );
}

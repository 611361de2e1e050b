import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Autocomplete, Dialog, Header, Input, Menu, MenuSection, TextField } from 'react-aria-components';
import { useQuery } from '../data/query.ts';
import { navigate } from '../data/route.ts';
import { useSettings } from '../data/settings.ts';
import { common, pageNames } from '../language/common.ts';
import { RECORD_ICONS } from '../pages/memory/results.tsx';
import { type Action, ActionItem, offeredActions } from '../ui/actions.tsx';
import { closeDialog, DialogFrame, openDialog } from '../ui/dialog.tsx';
import { globalActions, pageActions } from './commands.ts';
import { t } from './words.ts';

function Palette(): ReactNode {
  const [text, setText] = useState('');
  const [local] = useState(offeredActions);
  const settings = useSettings();
  const query = text.trim();
  const input = query ? { query, all: true, prefix: true, limit: 6 } : null;
  const { data } = useQuery('memory.search', input, ['memory', 'turns'], { keep: true });

  const words = query.toLowerCase().split(/\s+/);
  const matching = (actions: Action[]) =>
    actions.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
  const global = globalActions(settings).filter(({ label }) => local.every((action) => action.label !== label));
  const found = (data?.results ?? []).map(({ id, type, content }) => ({
    label: content,
    icon: RECORD_ICONS[type],
    run: () => navigate('memory', id),
  }));
  const sections: [string, Action[]][] = [
    [t.thisPage, matching(local)],
    [t.goTo, matching(pageActions())],
    [t.actions, matching(global)],
    [pageNames.memory, found],
  ];

  return (
    <DialogFrame className="palette" dismissable>
      <Dialog aria-label={t.palette}>
        <Autocomplete inputValue={text} onInputChange={setText}>
          <TextField className="palette-field" aria-label={t.palettePrompt} autoFocus>
            <Search />
            <Input placeholder={t.palettePrompt} />
          </TextField>
          <Menu className="menu" aria-label={t.actions} renderEmptyState={() => common.noMatches}>
            {sections
              .filter(([, actions]) => actions.length > 0)
              .map(([title, actions]) => (
                <MenuSection key={title} id={title}>
                  <Header>{title}</Header>
                  {actions.map((action, place) => {
                    const id = `${title}${place}`;
                    const run = () => {
                      closeDialog();
                      return action.run();
                    };
                    return <ActionItem key={id} id={id} action={{ ...action, run }} />;
                  })}
                </MenuSection>
              ))}
          </Menu>
        </Autocomplete>
      </Dialog>
    </DialogFrame>
  );
}

export function openPalette(): void {
  openDialog(<Palette />);
}

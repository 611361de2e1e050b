import { Ellipsis, type LucideIcon } from 'lucide-react';
import { createContext, type ReactNode, use, useEffect, useRef } from 'react';
import { Menu, MenuItem, MenuTrigger, Popover } from 'react-aria-components';
import { common } from '../language/common.ts';
import { Button } from './button.tsx';
import { Keys, type Shortcut, useShortcuts } from './keys.tsx';
import { attempt } from './toast.tsx';

/** Something the user can do. Defined once, it is a button or menu item, a shortcut and a palette entry. */
export interface Action extends Shortcut {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
}

/** `false` stands for an action that does not apply now. */
export type Actions = readonly (Action | false)[];

/** True around a record that stays on screen while the selected one loads. A key pressed then is not meant for it. */
export const OutdatedContext = createContext(false);

const offered = new Set<{ current: Action[] }>();

export const applicable = (actions: Actions): Action[] => actions.filter((action) => action !== false);

/** What the page on screen offers, for the command palette. */
export function offeredActions(): Action[] {
  return [...offered].flatMap(({ current }) => current);
}

function useActions(actions: Action[]): void {
  const latest = useRef<Action[]>([]);
  latest.current = use(OutdatedContext) ? [] : actions;
  useShortcuts(latest.current.map(({ keys, run }) => ({ keys, run: () => attempt(run) })));
  useEffect(() => {
    offered.add(latest);
    return () => void offered.delete(latest);
  }, []);
}

export function ActionItem({ action, id }: { action: Action; id: string }): ReactNode {
  const { label, icon: Icon, keys, danger, run } = action;
  return (
    <MenuItem
      id={id}
      className="menu-item"
      textValue={label}
      data-tone={danger ? 'bad' : undefined}
      onAction={() => void attempt(run)}
    >
      <Icon />
      <span className="grow truncate">{label}</span>
      {keys && <Keys keys={keys} />}
    </MenuItem>
  );
}

/** `children` is the button that opens it; by default, three dots. */
export function ActionMenu({ actions, children }: { actions: Actions; children?: ReactNode }): ReactNode {
  const items = applicable(actions);
  if (items.length === 0) return null;
  return (
    <MenuTrigger>
      {children ?? <Button label={common.moreActions} icon={Ellipsis} iconOnly variant="quiet" />}
      <Popover className="popover" placement="bottom end" offset={4}>
        <Menu className="menu">
          {items.map((action) => (
            <ActionItem key={action.label} id={action.label} action={action} />
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}

export function ActionButton({ action, variant }: { action: Action; variant?: 'primary' | 'quiet' }): ReactNode {
  return <Button label={action.label} icon={action.icon} keys={action.keys} variant={variant} onPress={action.run} />;
}

interface ActionBarProps {
  /** Most used first. */
  actions: Actions;
  /** How many are buttons; the rest go in a menu. */
  shown?: number;
  /** The first is what the user should do next. */
  primary?: boolean;
}

/** The actions of the selected thing. */
export function ActionBar({ actions, shown = 2, primary }: ActionBarProps): ReactNode {
  const items = applicable(actions);
  useActions(items);
  return (
    <div className="action-bar">
      {items.slice(0, shown).map((action, place) => (
        // Opposites such as Pin and Unpin share their key, and so one button that keeps the focus.
        <ActionButton
          key={action.keys ?? action.label}
          action={action}
          variant={primary && place === 0 ? 'primary' : undefined}
        />
      ))}
      <ActionMenu actions={items.slice(shown)} />
    </div>
  );
}

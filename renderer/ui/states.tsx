import { CircleAlert, CircleSlash, LoaderCircle, type LucideIcon, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAtom } from '../data/atom.ts';
import { connection } from '../data/bridge.ts';
import type { Query } from '../data/query.ts';
import { common } from '../language/common.ts';
import { Button } from './button.tsx';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  hint?: string | undefined;
  /** The one next step. */
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, hint, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      {hint && <p className="muted verbatim">{hint}</p>}
      {children && <div className="row">{children}</div>}
    </div>
  );
}

export function NoMatches({ hint, onClear }: { hint: string; onClear(): void }): ReactNode {
  return (
    <Empty icon={SearchX} title={common.noMatches} hint={hint}>
      <Button label={common.clearFilters} onPress={onClear} />
    </Empty>
  );
}

export function Gone(): ReactNode {
  return <Empty icon={CircleSlash} title={common.gone} hint={common.goneHint} />;
}

/** Fades in late, so that a quick answer shows no spinner at all. */
export function Loading(): ReactNode {
  return (
    <div className="empty loading" role="progressbar" aria-label={common.loading}>
      <LoaderCircle className="spinner" />
    </div>
  );
}

export function Failed({ message, onRetry }: { message: string; onRetry(): void }): ReactNode {
  return (
    <Empty icon={CircleAlert} title={common.failedToLoad} hint={message}>
      <Button label={common.retry} onPress={onRetry} />
    </Empty>
  );
}

/** Shows a query's data, or why there is none. While the runtime is away, the last data stays under the banner. */
export function Loaded<Data>({ query, children }: { query: Query<Data>; children(data: Data): ReactNode }): ReactNode {
  const { data, error, reload } = query;
  const { state } = useAtom(connection);
  const away = error?.code === 'runtime_unavailable' && (data !== undefined || state === 'restarting');
  if (error?.code === 'not_found') return <Gone />;
  if (error && !away) return <Failed message={error.message} onRetry={reload} />;
  return data === undefined ? <Loading /> : children(data);
}

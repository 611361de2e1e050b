import { ChevronLeft } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef, useState, type WheelEvent } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import { atom, useAtom } from '../data/atom.ts';
import { pane, type Subpages } from '../data/route.ts';
import { common } from '../language/common.ts';
import { focusList } from './focus.ts';
import { useShortcuts } from './keys.tsx';
import './layout.css';

interface PageProps<Section extends string> {
  title: string;
  tabs?: Subpages<Section>;
  /** Controls at the far end of the title bar. */
  tools?: ReactNode;
  children: ReactNode;
}

/** Most mice have only the one wheel. */
function scrollSideways({ currentTarget, deltaY }: WheelEvent): void {
  currentTarget.scrollLeft += deltaY;
}

export function Page<Section extends string>({ title, tabs, tools, children }: PageProps<Section>): ReactNode {
  const header = (
    <header className="page-bar">
      <h1>{title}</h1>
      {tabs && (
        <TabList className="tabs" aria-label={title} onWheel={scrollSideways}>
          {tabs.options.map(([id, label]) => (
            <Tab key={id} id={id} className="tab">
              {label}
            </Tab>
          ))}
        </TabList>
      )}
      <div className="page-tools">{tools}</div>
    </header>
  );
  if (!tabs) {
    return (
      <div className="page">
        {header}
        <div className="page-body">{children}</div>
      </div>
    );
  }
  return (
    <Tabs className="page" selectedKey={tabs.value} onSelectionChange={(key) => tabs.onChange(key as Section)}>
      {header}
      <TabPanel key={tabs.value} id={tabs.value} className="page-body">
        {children}
      </TabPanel>
    </Tabs>
  );
}

/** A scrolling column of sections, which the keyboard can scroll too. */
export function Column({ width, children }: { width?: 'narrow' | 'wide'; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
    <div className="scroller" tabIndex={0}>
      <div className="column" data-width={width}>
        {children}
      </div>
    </div>
  );
}

const narrowWindow = matchMedia('(width < 680px)');
const isCramped = atom(narrowWindow.matches);
narrowWindow.addEventListener('change', ({ matches }) => isCramped.set(matches));

function BackToList(): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const back = () => pane.set('list');
  useShortcuts([{ keys: 'escape', run: back }]);
  useEffect(() => {
    button.current?.focus();
    return focusList;
  }, []);
  return (
    <button ref={button} type="button" className="split-back link" onClick={back}>
      <ChevronLeft />
      {common.backToList}
    </button>
  );
}

/** A list beside its detail. A window too narrow for both shows one of them. */
export function Split(props: { list: ReactNode; narrow?: boolean; children: ReactNode }): ReactNode {
  const wanted = useAtom(pane);
  const only = useAtom(isCramped) ? wanted : undefined;
  return (
    <div className={props.narrow ? 'split narrow' : 'split'} data-only={only}>
      <div className="split-list">{props.list}</div>
      {only !== 'list' && (
        <section className="split-detail" aria-label={common.details}>
          {only && <BackToList />}
          {props.children}
        </section>
      )}
    </div>
  );
}

export function DetailBar(props: { title: string; badge?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <header className="detail-bar">
      <h2 className="truncate" title={props.title}>
        {props.title}
      </h2>
      {props.badge}
      <span className="grow" />
      {props.children}
    </header>
  );
}

export function Section(props: { title: string; hint?: string; tools?: ReactNode; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id}>
      <header>
        <div className="grow">
          <h2 id={id}>{props.title}</h2>
          {props.hint && <p className="small muted">{props.hint}</p>}
        </div>
        {props.tools}
      </header>
      {props.children}
    </section>
  );
}

export function Card({ children }: { children: ReactNode }): ReactNode {
  return <ul className="card">{children}</ul>;
}

interface CardRowProps {
  icon?: ReactNode;
  title: ReactNode;
  hint?: ReactNode;
  /** Makes the whole row a link; its buttons still work. */
  href?: string | undefined;
  children?: ReactNode;
}

export function CardRow({ icon, title, hint, href, children }: CardRowProps): ReactNode {
  return (
    <li className="card-row">
      {icon}
      <div className="grow">
        <div className="card-title">{href ? <a href={href}>{title}</a> : title}</div>
        {hint && <div className="card-hint">{hint}</div>}
      </div>
      {children && <div className="card-tools">{children}</div>}
    </li>
  );
}

/** The first few of many rows, with a row that shows the rest. */
export function FirstRows({ rows, count = 5 }: { rows: ReactNode[]; count?: number }): ReactNode {
  const [all, setAll] = useState(false);
  if (rows.length <= count + 1) return rows;
  return (
    <>
      {all ? rows : rows.slice(0, count)}
      <li className="card-more">
        <button type="button" className="link small" onClick={() => setAll(!all)}>
          {all ? common.showLess : common.showAll(rows.length)}
        </button>
      </li>
    </>
  );
}

/** A titled card of rows; nothing at all when there are none. */
export function CardSection({ rows, ...heading }: { title: string; hint?: string; rows: ReactNode[] }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <Section {...heading}>
      <Card>
        <FirstRows rows={rows} />
      </Card>
    </Section>
  );
}

/** Labelled values; those without a value are left out. */
export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {facts.map(([label, value]) =>
        value ? (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ) : null,
      )}
    </dl>
  );
}

export function Code({ children }: { children: ReactNode }): ReactNode {
  return <pre className="code verbatim">{children}</pre>;
}

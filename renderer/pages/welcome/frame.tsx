import type { ReactNode } from 'react';
import icon from '../../icon.svg';
import { Column } from '../../ui/layout.tsx';
import { LanguageSelect } from '../settings/general.tsx';
import './welcome.css';

/** One step of the first run. */
export function Frame(props: { title: string; hint: string; buttons: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <Column width="narrow">
        <header className="welcome-head">
          <img src={icon} alt="" />
          <div>
            <h1>{props.title}</h1>
            <p className="muted">{props.hint}</p>
          </div>
        </header>
        {props.children}
      </Column>
      <footer className="welcome-foot">
        <div className="row">
          <LanguageSelect filter />
          <span className="grow" />
          {props.buttons}
        </div>
      </footer>
    </>
  );
}

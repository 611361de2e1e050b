import { X } from 'lucide-react';
import { type ReactNode, type SubmitEvent, useState } from 'react';
import type { Settings } from '../../../core/contract/settings.ts';
import { desktop } from '../../data/bridge.ts';
import { hrefOf } from '../../data/route.ts';
import { changeSettings, setListed, useSettings } from '../../data/settings.ts';
import { common } from '../../language/common.ts';
import { Button } from '../../ui/button.tsx';
import { confirmFirst } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Card, CardRow, Section } from '../../ui/layout.tsx';
import { Notice } from '../../ui/status.tsx';
import { attempt } from '../../ui/toast.tsx';
import { t } from './words.ts';

/** From the loosest to the strictest. */
const CHOICES = ['host', 'ask', 'off'] as const;

/** A browser can tighten these rules but never loosen them, so there it asks first. */
function tighten(title: string, label: string, work: () => unknown): unknown {
  return desktop ? work() : confirmFirst(title, t.oneWay, label, work);
}

function choose(commands: Settings['commands']): unknown {
  return tighten(t.chooseTitle(t[commands]), common.save, () => changeSettings({ commands }));
}

function problemOf(pattern: string): string | undefined {
  if (pattern && !pattern.trim()) return t.blankPattern;
  try {
    new RegExp(pattern.replace(/^\(\?i\)/, ''));
    return undefined;
  } catch {
    return t.badPattern;
  }
}

export function Commands(): ReactNode {
  const { commands, denyPatterns } = useSettings();
  const [pattern, setPattern] = useState('');
  const [problem, setProblem] = useState<string>();
  const deny = (text: string, denied: boolean) => setListed('denyPatterns', text, denied);
  const isOutOfReach = (choice: Settings['commands']) =>
    !desktop && CHOICES.indexOf(choice) < CHOICES.indexOf(commands);

  function add(event: SubmitEvent): void {
    event.preventDefault();
    const found = problemOf(pattern);
    setProblem(found);
    if (found) return;
    void attempt(() => tighten(t.denyTitle(pattern), common.add, () => deny(pattern, true).then(() => setPattern(''))));
  }

  const log = (
    <a className="link small" href={hrefOf('processes', 'audit')}>
      {t.seeLog}
    </a>
  );
  return (
    <>
      {!desktop && <Notice>{t.oneWay}</Notice>}
      <Section title={t.approval} tools={log}>
        <div className="card" role="radiogroup" aria-label={t.approval}>
          {CHOICES.map((choice) => (
            <label key={choice} className="card-row choice">
              <input
                type="radio"
                name="commands"
                checked={commands === choice}
                disabled={isOutOfReach(choice)}
                onChange={() => attempt(() => choose(choice))}
              />
              <span>
                <div className="card-title">{t[choice]}</div>
                <div className="card-hint">{t[`${choice}Hint`]}</div>
              </span>
            </label>
          ))}
        </div>
      </Section>
      <Section title={t.deny} hint={t.denyHint}>
        {denyPatterns.length > 0 && (
          <Card>
            {denyPatterns.map((text) => (
              <CardRow key={text} title={<code>{text}</code>}>
                {desktop && (
                  <Button
                    label={common.remove}
                    fullLabel={`${common.remove} ${text}`}
                    icon={X}
                    iconOnly
                    variant="quiet"
                    onPress={() => deny(text, false)}
                  />
                )}
              </CardRow>
            ))}
          </Card>
        )}
        <form className="inline-form" onSubmit={add}>
          <TextField
            label={t.pattern}
            mono
            required
            placeholder="terraform (apply|destroy)"
            value={pattern}
            onChange={setPattern}
          />
          <Button type="submit" label={common.add} />
        </form>
        {problem && (
          <p className="small toned" data-tone="bad" role="alert">
            {problem}
          </p>
        )}
      </Section>
    </>
  );
}

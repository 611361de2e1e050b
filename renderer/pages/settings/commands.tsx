import { X } from 'lucide-react';
import { type ReactNode, type SubmitEvent, useState } from 'react';
import { hrefOf } from '../../data/route.ts';
import { changeSettings, setListed, useSettings } from '../../data/settings.ts';
import { common } from '../../language/common.ts';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Card, CardRow, Section } from '../../ui/layout.tsx';
import { attempt } from '../../ui/toast.tsx';
import { t } from './words.ts';

export function Commands(): ReactNode {
  const { commands, denyPatterns } = useSettings();
  const [pattern, setPattern] = useState('');
  const deny = (text: string, denied: boolean) => setListed('denyPatterns', text, denied);

  function add(event: SubmitEvent): void {
    event.preventDefault();
    void attempt(() => deny(pattern, true).then(() => setPattern('')));
  }

  const log = (
    <a className="link small" href={hrefOf('processes', 'audit')}>
      {t.seeLog}
    </a>
  );
  return (
    <>
      <Section title={t.approval} tools={log}>
        <div className="card" role="radiogroup" aria-label={t.approval}>
          {(['host', 'ask', 'off'] as const).map((choice) => (
            <label key={choice} className="card-row choice">
              <input
                type="radio"
                name="commands"
                checked={commands === choice}
                onChange={() => attempt(() => changeSettings({ commands: choice }))}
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
                <Button
                  label={common.remove}
                  fullLabel={`${common.remove} ${text}`}
                  icon={X}
                  iconOnly
                  variant="quiet"
                  onPress={() => deny(text, false)}
                />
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
      </Section>
    </>
  );
}

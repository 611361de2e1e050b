import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { useQuery } from '../../data/query.ts';
import { Button } from '../../ui/button.tsx';
import { Code, Column, DetailBar, Section } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { copyText } from '../../ui/toast.tsx';
import { t } from './words.ts';

function ToPaste({ title, hint, text }: { title: string; hint: string; text: string }): ReactNode {
  const copy = <Button label={t.copy} fullLabel={`${t.copy}: ${title}`} icon={Copy} onPress={() => copyText(text)} />;
  return (
    <Section title={title} hint={hint} tools={copy}>
      <Code>{text}</Code>
    </Section>
  );
}

/** What to paste into an agent that Mio has no install for. */
export function OtherAgent(): ReactNode {
  return (
    <>
      <DetailBar title={t.otherAgent} />
      <Loaded query={useQuery('hosts.entry', {}, [])}>
        {({ entry, rules, transcripts }) => (
          <Column>
            <p className="muted">{t.otherAgentHint}</p>
            <ToPaste
              title={t.entry}
              hint={t.entryHint}
              text={JSON.stringify({ mcpServers: { mio: entry } }, null, 2)}
            />
            <ToPaste title={t.rules} hint={t.rulesHint} text={rules} />
            <ToPaste title={t.handIn} hint={t.handInHint} text={transcripts} />
          </Column>
        )}
      </Loaded>
    </>
  );
}

import { type ReactNode, useState } from 'react';
import { isAsking, type Passage } from '../../../core/contract/passages.ts';
import { Folded, Prose } from '../../ui/text.tsx';
import { passageNames, t } from './words.ts';

const SHORT_PROMPT = 280;
/** A heading, a fence or bold type. Other prompts are no Markdown, and may hold pasted output. */
const MARKDOWN = /^#{1,6} \S.*\n\n|^```|\*\*\w/m;

/** A short prompt heads its turn. A long one is a text of its own. */
function Spoken({ text }: { text: string }): ReactNode {
  if (MARKDOWN.test(text))
    return (
      <div className="turn-long-prompt">
        <Prose text={text} />
      </div>
    );
  return <p className={`${text.length > SHORT_PROMPT ? 'turn-long-prompt' : 'turn-prompt'} verbatim`}>{text}</p>;
}

function PassageView({ passage }: { passage: Passage }): ReactNode {
  const { kind, about, refused, text } = passage;
  const label = [kind !== 'prompt' && passageNames[kind], refused && t.notApproved, about].filter(Boolean).join(' · ');
  const isSpoken = isAsking(passage) && kind !== 'pasted';
  return (
    <div className={kind === 'prompt' ? undefined : 'passage'}>
      {label && <p className="passage-label">{label}</p>}
      <Folded text={text}>
        {isSpoken ? (
          <Spoken text={text} />
        ) : isAsking(passage) ? (
          <p className="verbatim">{text}</p>
        ) : (
          <Prose text={text} />
        )}
      </Folded>
    </div>
  );
}

/** What the user said, plans and answers are always shown. The rest is long and seldom wanted, so it opens on request. */
export function Passages({ passages }: { passages: Passage[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const isAside = ({ kind }: Passage) => kind === 'explanation' || kind === 'report' || kind === 'summary';
  const asides = passages.filter(isAside).length;
  return (
    <>
      {passages.map(
        (passage, place) => (showsAll || !isAside(passage)) && <PassageView key={place} passage={passage} />,
      )}
      {asides > 0 && (
        <div>
          <button type="button" className="link small" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? t.hideAsides : t.showAsides(asides)}
          </button>
        </div>
      )}
    </>
  );
}

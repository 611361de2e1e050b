import type { ReactNode } from 'react';
import { rememberedAtom } from '../../data/atom.ts';
import { useProjects, useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { navigate } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import { Button } from '../../ui/button.tsx';
import { closeDialog, NotDone } from '../../ui/dialog.tsx';
import { PathField, TextField } from '../../ui/fields.tsx';
import { Marked } from '../../ui/text.tsx';
import { formWords } from './form-words.ts';

const SHOWN_MATCHES = 4;

interface Bound {
  name?: string;
  value: string;
  onChange(value: string): unknown;
}

/** An empty field leaves the choice to Mio. */
export const optionalText = (text: string): string | undefined => text.trim() || undefined;
export const optionalNumber = (text: string, scale = 1): number | undefined =>
  text ? Number(text) * scale : undefined;

/** For a job or watch that was there already, and so has not taken the form's settings. */
export function alreadyThere(id: string, message: string): NotDone {
  function show(): void {
    closeDialog();
    navigate('processes', id);
  }
  return new NotDone(message, <Button label={formWords.showIt} onPress={show} />);
}

/** Tries its pattern on `sample` at each keystroke, with the matcher that the job or watch will use. */
export function PatternField({ label, sample, ...bound }: Bound & { label: string; sample: string }): ReactNode {
  const input = bound.value ? { pattern: bound.value, text: sample } : null;
  const { data, error } = useQuery('patterns.try', input, [], { keep: true });
  const lines = sample.trimEnd().split('\n');
  const matches = (sample && data?.matches) || [];
  return (
    <div className="stack">
      <TextField
        label={label}
        mono
        placeholder={formWords.regex}
        problem={data?.problem ?? error?.message}
        hint={data && sample ? formWords.matching(matches.length, lines.length) : undefined}
        {...bound}
      />
      {matches.length > 0 && (
        <pre className="code">
          {matches.slice(0, SHOWN_MATCHES).map(({ n, start, end }) => (
            <div key={n} className="verbatim">
              <Marked text={lines[n - 1] ?? ''} ranges={[[start, end]]} />
            </div>
          ))}
        </pre>
      )}
    </div>
  );
}

export function SampleField(bound: Bound): ReactNode {
  return <TextField label={formWords.sample} mono rows={3} placeholder={formWords.sampleHint} {...bound} />;
}

export function FolderField(bound: Bound): ReactNode {
  const roots = useProjects().flatMap((project) => project.roots);
  return <PathField kind="folder" label={common.folder} required suggestions={roots} {...bound} />;
}

export const lastFolder = rememberedAtom('folder');

/** The chosen project's folder, else the one used last, else any project's. */
export function useDefaultFolder(): string {
  const projects = useProjects();
  const { project } = useScope();
  return projects.find(({ id }) => id === project)?.roots[0] || lastFolder.get() || projects[0]?.roots[0] || '';
}

import { lazy, type ReactNode, Suspense, useState } from 'react';
import type { Job } from '../../../core/contract/jobs.ts';
import { call, desktop } from '../../data/bridge.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { TextField, useForm } from '../../ui/fields.tsx';
import { LogView } from './log-view.tsx';
import { t } from './words.ts';

const TerminalView = lazy(() => import('./terminal-view.tsx'));

export function AnswerDialog({ job: { id, question } }: { job: Job }): ReactNode {
  const [{ text }, field] = useForm({ text: '' });
  return (
    <FormDialog title={t.needsInput} submitLabel={t.send} onSubmit={() => call('jobs.send', { id, text })}>
      <TextField label={question || t.answer} mono autoFocus {...field('text')} />
    </FormDialog>
  );
}

/** A browser gets only the log, since a terminal's screen is not redacted. */
export function JobOutput({ job, line }: { job: Job; line: number | undefined }): ReactNode {
  const [showsLog, setShowsLog] = useState(line !== undefined);
  if (!job.tty || job.status !== 'running' || !desktop) return <LogView job={job} line={line} />;
  return (
    <>
      {showsLog ? (
        <LogView job={job} line={line} />
      ) : (
        <Suspense>
          <TerminalView key={job.restarts} id={job.id} />
        </Suspense>
      )}
      <div className="terminal-bar">
        <span className="grow">{!showsLog && t.terminalHint}</span>
        <Button label={showsLog ? t.showTerminal : t.showLog} variant="quiet" onPress={() => setShowsLog(!showsLog)} />
      </div>
    </>
  );
}

import { readingAhead } from '../../base/system/ahead-thread.ts';
import { toFailure } from '../../contract/errors.ts';
import { type ExportFile, type ExportMessage, entriesOf } from './export-file.ts';
import { termsOfTurn } from './export-line.ts';

const { task, hasTimeToSpare, send } = readingAhead<ExportFile, ExportMessage>();

try {
  for (const batch of entriesOf(task)) {
    for (const reading of hasTimeToSpare() ? batch : []) {
      const entry = 'read' in reading && reading.read;
      if (entry && 'row' in entry && entry.table === 'turns') entry.said = termsOfTurn(entry.row);
    }
    send({ batch });
  }
  send({});
} catch (error) {
  send({ failure: toFailure(error) });
}

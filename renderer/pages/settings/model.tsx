import { type ReactNode, useState } from 'react';
import { messageOf } from '../../../core/contract/errors.ts';
import type { ModelStatus } from '../../../core/contract/model.ts';
import { call } from '../../data/bridge.ts';
import { showAnswer, useQuery } from '../../data/query.ts';
import { formatBytes, formatNumber } from '../../language/format.ts';
import { defineWords } from '../../language/language.ts';
import { Button } from '../../ui/button.tsx';
import { CardRow } from '../../ui/layout.tsx';
import { ProgressBar } from '../../ui/status.tsx';

const t = defineWords({
  title: ['Find by meaning', '按语义查找'],
  missing: [
    'A small model from huggingface.co also finds what was said in other words, in English. It runs on this computer.',
    '借助来自 huggingface.co 的小模型，换了说法的英文内容也能找到。模型在本机运行。',
  ],
  damaged: ['The model is damaged, so Mio finds by words alone.', '模型已损坏，Mio 目前只按字词查找。'],
  unsupported: [
    'The model does not run on this system, so Mio finds by words alone.',
    '模型无法在此系统上运行，Mio 只按字词查找。',
  ],
  installed: ['The model runs on this computer.', '模型在本机运行。'],
  download: [(size: string) => `Download (${size})`, (size) => `下载（${size}）`],
  downloading: ['Downloading the model…', '正在下载模型…'],
  read: [
    (done: string, all: string) => `The model has read ${done} of ${all} records. Words find them all meanwhile.`,
    (done, all) => `模型已读取 ${done} 条记录，共 ${all} 条。其间仍可按字词查找全部记录。`,
  ],
  reading: ['Reading for meaning…', '正在读取语义…'],
  ready: ['Ready', '已就绪'],
  remove: ['Remove', '移除'],
});

/** No topic announces a download's bytes. */
const DOWNLOAD_POLL_MS = 500;

function InstalledRow({ status, removable }: { status: ModelStatus; removable: boolean }): ReactNode {
  const { embedded, records, bundled } = status;
  const isBehind = embedded < records;
  const remove = async () => showAnswer('model.status', await call('model.remove', {}));
  return (
    <CardRow title={t.title} hint={isBehind ? t.read(formatNumber(embedded), formatNumber(records)) : t.installed}>
      {isBehind ? <ProgressBar label={t.reading} share={embedded / records} /> : t.ready}
      {removable && !bundled && <Button label={t.remove} fullLabel={`${t.remove}: ${t.title}`} onPress={remove} />}
    </CardRow>
  );
}

/** Offers the model, and then shows its download and its reading of the history. */
export function ModelRow({ removable = false }: { removable?: boolean }): ReactNode {
  const [isDownloading, setDownloading] = useState(false);
  const [failure, setFailure] = useState<string>();
  const everyMs = isDownloading ? DOWNLOAD_POLL_MS : undefined;
  const status = useQuery('model.status', {}, ['model'], { everyMs }).data;

  async function download(): Promise<void> {
    setFailure(undefined);
    setDownloading(true);
    try {
      showAnswer('model.status', await call('model.install', {}));
    } catch (error) {
      setFailure(messageOf(error));
    }
    setDownloading(false);
  }

  if (!status) return null;
  const { state, bytes, downloaded } = status;
  if (state === 'installed') return <InstalledRow status={status} removable={removable} />;
  if (state === 'unsupported') return <CardRow title={t.title} hint={t.unsupported} />;
  return (
    <CardRow title={t.title} hint={failure ?? t[state]}>
      {isDownloading ? (
        <ProgressBar label={t.downloading} share={downloaded / bytes} />
      ) : (
        <Button label={t.download(formatBytes(bytes))} onPress={download} />
      )}
    </CardRow>
  );
}

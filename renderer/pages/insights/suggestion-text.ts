import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Suggestion } from '../../../core/contract/insight-advice.ts';
import { hrefOf } from '../../data/route.ts';
import { counted } from '../../language/format.ts';
import { defineWords } from '../../language/language.ts';

const t = defineWords({
  duplicates: [(notes: number) => `${counted(notes, 'note')} repeat each other`, (notes) => `${notes} 条笔记内容重复`],
  duplicatesHint: ['Merge them, so that agents hear each thing once.', '合并它们，避免智能体重复收到。'],
  silent: [(host: string) => `${host} is configured but silent`, (host) => `${host} 已配置但没有动静`],
  silentHint: ['Restart it, or check its install.', '请重启它，或检查安装情况。'],
  routing: [
    (best: string, worst: string) => `${best} passes its checks more often than ${worst}`,
    (best, worst) => `${best} 的检查通过率高于 ${worst}`,
  ],
  rate: [
    (rate: number, sample: number) => `${rate}% of ${counted(sample, 'turn')}`,
    (rate, sample) => `${sample} 轮中 ${rate}%`,
  ],
  unverified: [
    (host: string, count: number, total: number) => `${host} left its edits unchecked in ${count} of ${total} turns`,
    (host, count, total) => `${host} 有 ${count}/${total} 轮改动后没有运行检查`,
  ],
  unverifiedHint: [
    'Pin a note that names the command to run after every change.',
    '置顶一条笔记，写明每次改动后要运行的命令。',
  ],
  quality: [
    (count: number, total: number) => `${count} of ${total} notes are too thin to be useful`,
    (count, total) => `${total} 条笔记中有 ${count} 条过于简略`,
  ],
  qualityHint: ['Complete them or archive them.', '请补充或归档。'],
  noReuse: ['No agent has used what another learned yet', '还没有智能体用到其他智能体的经验'],
  noReuseHint: ['Check that each one’s hooks are seen working.', '请确认各智能体的钩子都在正常运行。'],
  idle: [
    (agent: string, days: number) => `${agent} has been idle for ${counted(days, 'day')}`,
    (agent, days) => `${agent} 已闲置 ${days} 天`,
  ],
  idleHint: ['If you still use it, check its install.', '如果你仍在使用它，请检查安装情况。'],
});

/** Undefined for the kinds that have a section of their own. */
export function wordSuggestion({
  kind,
  values,
}: Suggestion): { title: string; hint: string; href: string } | undefined {
  switch (kind) {
    case 'duplicates':
      return { title: t.duplicates(values.notes), hint: t.duplicatesHint, href: hrefOf('memory', 'duplicates') };
    case 'silent-host':
      return { title: t.silent(hostLabel(values.host)), hint: t.silentHint, href: hrefOf('hosts', values.host) };
    case 'routing':
      return {
        title: t.routing(hostLabel(values.best), hostLabel(values.worst)),
        hint: `${t.rate(values.bestRate, values.bestSample)} · ${t.rate(values.worstRate, values.worstSample)}`,
        href: hrefOf('insights', 'ask'),
      };
    case 'unverified-edits':
      return {
        title: t.unverified(hostLabel(values.host), values.count, values.total),
        hint: t.unverifiedHint,
        href: hrefOf('memory', 'browse'),
      };
    case 'memory-quality':
      return { title: t.quality(values.count, values.total), hint: t.qualityHint, href: hrefOf('memory', 'browse') };
    case 'no-reuse':
      return { title: t.noReuse, hint: t.noReuseHint, href: hrefOf('hosts') };
    case 'idle-agent':
      return { title: t.idle(hostLabel(values.agent), values.days), hint: t.idleHint, href: hrefOf('hosts') };
    case 'recurring-error':
    case 'pending-reuse':
      return undefined;
  }
}

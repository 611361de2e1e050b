import { ArrowRightLeft, CircleCheck, CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Period } from '../../../core/contract/insight-fields.ts';
import { useScope } from '../../data/projects.ts';
import { together, useQuery } from '../../data/query.ts';
import { counted, formatCompact, formatNumber } from '../../language/format.ts';
import { defineWords } from '../../language/language.ts';
import { Figures } from '../../ui/figures.tsx';
import { HostMark } from '../../ui/host-mark.tsx';
import { CardRow, CardSection, Column } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Meta, StatusIcon, Time } from '../../ui/status.tsx';

const t = defineWords({
  notes: ['Notes', '笔记'],
  reuses: ['Verified reuse', '已验证的复用'],
  injections: ['Times Mio gave context', '累计提供上下文'],
  tokens: ['Estimated tokens', '约消耗 token'],
  agents: ['Agents', '智能体'],
  tasks: [(count: number) => counted(count, 'task'), (count) => `${formatNumber(count)} 项任务`],
  noted: [(count: number) => counted(count, 'note'), (count) => `${formatNumber(count)} 条笔记`],
  passRate: [
    (rate: number, sample: number) => `${rate}% of ${counted(sample, 'check')} passed`,
    (rate, sample) => `${formatNumber(sample)} 次检查，通过率 ${rate}%`,
  ],
  fewChecks: ['too few checks to judge', '检查次数太少，无法判断'],
  paths: ['Who learned from whom', '谁学到了谁的经验'],
  verified: [
    (count: number, total: number) => `${count} of ${total} verified`,
    (count, total) => `${total} 次中已验证 ${count} 次`,
  ],
  gates: ['Is sharing paying off?', '共享有成效吗？'],
  met: ['Met', '已达到'],
  unmet: ['Not met yet', '尚未达到'],
  needed: [
    (count: number, least: number) => `${formatNumber(count)} (${least} needed)`,
    (count, least) => `${formatNumber(count)}（需要 ${least}）`,
  ],
});

const gateNames = defineWords({
  hosts: ['Hosts in use', '使用中的宿主'],
  tasks: ['Tasks with an outcome', '有结果的任务'],
  verified_reuse: ['Verified reuse between agents', '智能体之间已验证的复用'],
  measurable_improvement: ['Reuse that improved an outcome', '改善了结果的复用'],
});

export function Sharing({ period }: { period: Period }): ReactNode {
  const scope = useScope();
  const query = together(
    useQuery('evolution.report', { ...scope, period }, ['turns', 'memory', 'insights'], { keep: true }),
    useQuery('phase0.report', scope, ['turns', 'insights']),
    useQuery('injections.list', { ...scope, limit: 1 }, ['injections']),
  );
  return (
    <Loaded query={query}>
      {([{ ecosystem, agentPerformance, crossAgentPatterns }, { criteria }, { totals }]) => (
        <Column width="wide">
          <Figures
            figures={[
              [t.notes, formatNumber(ecosystem.totalMemories)],
              [t.reuses, formatNumber(ecosystem.verifiedReuses)],
              [t.injections, formatNumber(totals.count)],
              [t.tokens, formatCompact(totals.tokens)],
            ]}
          />
          <CardSection
            title={t.agents}
            rows={agentPerformance.map(({ agentId, tasks, memories, lastActive }) => {
              const { passRate, sampleSize } = tasks.verification;
              const checks = passRate === null ? t.fewChecks : t.passRate(passRate, sampleSize);
              return (
                <CardRow
                  key={agentId}
                  icon={<HostMark host={agentId} />}
                  title={hostLabel(agentId)}
                  hint={<Meta parts={[t.tasks(tasks.total), t.noted(memories), checks]} />}
                >
                  <Time at={lastActive} />
                </CardRow>
              );
            })}
          />
          <CardSection
            title={t.paths}
            rows={crossAgentPatterns.map(({ from, to, total, verified }) => (
              <CardRow key={`${from} ${to}`} icon={<ArrowRightLeft />} title={`${hostLabel(from)} → ${hostLabel(to)}`}>
                {t.verified(verified, total)}
              </CardRow>
            ))}
          />
          <CardSection
            title={t.gates}
            rows={criteria.map(({ key, current, required, passed }) => (
              <CardRow
                key={key}
                icon={
                  passed ? (
                    <StatusIcon tone="good" icon={CircleCheck} label={t.met} />
                  ) : (
                    <StatusIcon tone="plain" icon={CircleDashed} label={t.unmet} />
                  )
                }
                title={gateNames[key]}
              >
                {t.needed(current, required)}
              </CardRow>
            ))}
          />
        </Column>
      )}
    </Loaded>
  );
}

import { ChartColumn } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Stats, Usage } from '../../../core/contract/insight-activity.ts';
import type { Period } from '../../../core/contract/insight-fields.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { navigate } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import { formatCompact, formatNumber, formatPercent } from '../../language/format.ts';
import { Button } from '../../ui/button.tsx';
import { Figures } from '../../ui/figures.tsx';
import { Column, Section } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { turnStates } from '../sessions/words.ts';
import { activeDays, Heatmap } from './heatmap.tsx';
import { t } from './words.ts';

const PROOFS = ['passed', 'failed', 'stale', 'unchecked'] as const;

function Shares({ verification }: Pick<Usage, 'verification'>): ReactNode {
  const present = PROOFS.filter((proof) => verification[proof] > 0);
  const label = present.map((proof) => `${turnStates[proof]}: ${formatNumber(verification[proof])}`).join('\n');
  return (
    <div className="shares" role="img" aria-label={label} title={label}>
      {present.map((proof) => (
        <i key={proof} data-proof={proof} style={{ flex: verification[proof] }} />
      ))}
    </div>
  );
}

function UsageTable({
  title,
  rows,
}: {
  title: string;
  rows: [key: string | null, name: string, usage: Usage][];
}): ReactNode {
  return (
    <table className="usage">
      <thead>
        <tr>
          {[title, t.checks, t.turns, t.cutShort, t.tokensIn, t.tokensOut].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([key, name, { turns, outcomes, verification, tokens }]) => (
          <tr key={key}>
            <th scope="row" className="truncate">
              {name}
            </th>
            <td>
              <Shares verification={verification} />
            </td>
            <td>{formatNumber(turns)}</td>
            <td>{formatNumber(turns - outcomes.success)}</td>
            <td>{formatCompact(tokens.input)}</td>
            <td>{formatCompact(tokens.output)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Report({ stats: { totals, streak, days, byHost, byModel, byProject } }: { stats: Stats }): ReactNode {
  const checked = totals.turns - totals.verification.unchecked;
  const year = activeDays(days);
  const summary = t.yearSummary(year.count, year.longest);
  return (
    <Column width="wide">
      <Figures
        figures={[
          [t.turns, formatNumber(totals.turns)],
          [t.passRate, checked > 0 ? formatPercent(totals.verification.passed / checked) : '–'],
          [t.tokens, formatCompact(totals.tokens.input + totals.tokens.output)],
          [t.streak, t.days(streak.current)],
        ]}
      />
      <Section title={t.year} tools={<span className="small muted">{summary}</span>}>
        <Heatmap days={days} label={summary} />
      </Section>
      {totals.turns === 0 ? (
        <p className="muted">{t.nothingInPeriod}</p>
      ) : (
        <>
          <div className="stack">
            <UsageTable title={t.byHost} rows={byHost.map((row) => [row.host, hostLabel(row.host), row])} />
            <div className="row wrap legend">
              {PROOFS.map((proof) => (
                <span key={proof}>
                  <i data-proof={proof} />
                  {turnStates[proof]}
                </span>
              ))}
            </div>
          </div>
          <UsageTable title={t.byModel} rows={byModel.map((row) => [row.model, row.model ?? t.unknownModel, row])} />
          <UsageTable
            title={t.byProject}
            rows={byProject.map((row) => [row.projectId, row.project ?? common.noProject, row])}
          />
        </>
      )}
    </Column>
  );
}

export function Activity({ period }: { period: Period }): ReactNode {
  const query = useQuery('insights.stats', { ...useScope(), period }, ['turns', 'projects'], { keep: true });
  return (
    <Loaded query={query}>
      {(stats) =>
        stats.periods.all.turns > 0 ? (
          <Report stats={stats} />
        ) : (
          <Empty icon={ChartColumn} title={t.emptyTitle} hint={t.emptyHint}>
            <Button label={t.seeHosts} onPress={() => navigate('hosts')} />
          </Empty>
        )
      }
    </Loaded>
  );
}

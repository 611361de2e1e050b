import type { Episode, EventData, MioEvent } from '../../../core/contract/events.ts';
import { READ_PURPOSE } from '../../../core/contract/jobs.ts';
import { locale } from '../../language/language.ts';
import { t } from './words.ts';

function exitInChinese({ status, exitCode, signal, restarts, leftovers }: EventData): string | undefined {
  const outcomes: Record<string, string> = {
    exited: signal ? `被 ${signal} 终止` : `已退出，退出码 ${exitCode}`,
    stopped: '已停止',
    'timed-out': '因超时被停止',
    lost: '已失联，没有留下退出码',
  };
  const outcome = outcomes[`${status}`];
  const clauses = [outcome, leftovers && `仍有 ${leftovers} 个进程在运行`, restarts && `此前已重启 ${restarts} 次`];
  return outcome && ` ${clauses.filter(Boolean).join('，')}。`;
}

/** What follows the source's name, for the commonest events. */
function inChinese(type: string, data: EventData, project: string | null): string | undefined {
  const quoting = (words: string, quote = data.detail) => (quote === undefined ? undefined : ` ${words}：${quote}`);
  const where = project ? `在 ${project} 中` : '';
  switch (type) {
    case 'exit':
      return exitInChinese(data);
    case 'question':
      return ' 正在等待输入。';
    case 'agent-waiting':
      return ` ${where || '在'}等你处理。`;
    case 'agent-finished':
      if (data.minutes === undefined) return undefined;
      return data.ending === 'success'
        ? ` 已${where}完成，用时 ${data.minutes} 分钟。`
        : ` ${where}运行 ${data.minutes} 分钟后出错停止。`;
    case 'approval':
      return quoting(data.purpose === READ_PURPOSE ? '请求读取' : '请求运行');
    case 'succeeded':
      return quoting('已成功');
    case 'failed':
      return quoting('已失败');
    case 'stalled':
      return quoting(data.reason === 'repeating' ? '的输出在重复，没有进展' : '似乎在等待输入', data.line);
    case 'deadline':
      return `：已过截止时间${data.kind === 'deadline' ? '' : '，仍没有结论'}。${data.objective ?? ''}`;
    case 'expired':
      return '：监视已过期，没有结论。';
    default:
      return undefined;
  }
}

function translated(event: MioEvent | Episode): string | undefined {
  const type = 'type' in event ? `${event.data.about ?? event.type}` : event.eventType;
  const said = locale() === 'zh-CN' ? inChinese(type, event.data, event.project) : undefined;
  return said && event.sourceName + said;
}

/** What happened, in the page's language where Mio has the words. */
export function eventSummary(event: MioEvent | Episode): string {
  return translated(event) ?? event.summary;
}

/** The summary with the earlier fix and the output that the event quotes. */
export function eventText(event: MioEvent | Episode, { withFix = true } = {}): string {
  const { lines = [], fix, fixId } = event.data;
  const fixed = withFix && fixId ? [t.fixedBy(fix ?? '')] : [];
  return event.summary ? [eventSummary(event), ...fixed, ...lines].join('\n') : event.text;
}

import type { Episode, MioEvent } from '../../../core/contract/events.ts';
import { locale } from '../../language/language.ts';

/** What follows the source's name in the runtime's commonest sentences. Episodes carry the sentence and no data. */
const IN_CHINESE: [english: RegExp, chinese: string][] = [
  [/^ exited with code (-?\d+)\./, ' 已退出，退出码 $1。'],
  [/^ was killed by (\w+)\./, ' 被 $1 终止。'],
  [/^ was stopped\./, ' 已停止。'],
  [/^ timed out and was stopped\./, ' 因超时被停止。'],
  [/^ is gone and left no exit code\./, ' 已失联，没有留下退出码。'],
  [/^ is waiting for you in (.+)\.$/, ' 在 $1 中等你处理。'],
  [/^ is waiting for you\.$/, ' 在等你处理。'],
  [/^ finished after (\d+) min in (.+)\.$/, ' 已在 $2 中完成，用时 $1 分钟。'],
  [/^ stopped with an error after (\d+) min in (.+)\.$/, ' 在 $2 中运行 $1 分钟后出错停止。'],
  [/^ asks to run: /, ' 请求运行：'],
  [/^ succeeded: /, ' 已成功：'],
  [/^ failed: /, ' 已失败：'],
  [/^ repeats without progress: /, ' 的输出在重复，没有进展：'],
  [/^ seems to wait for input: /, ' 似乎在等待输入：'],
  [/^: the deadline has passed\./, '：已过截止时间。'],
  [/^: the deadline has passed without a verdict\./, '：已过截止时间，仍没有结论。'],
  [/^: the watch expired without a verdict\./, '：监视已过期，没有结论。'],
];

/** An event's or episode's text, opening in the page's language. Quoted output and other sentences stay as they are. */
export function eventText(event: MioEvent | Episode): string {
  const { text, sourceName } = event;
  const isOutput = 'type' in event && (event.type === 'match' || event.type === 'output');
  if (isOutput || locale() !== 'zh-CN' || !text.startsWith(sourceName)) return text;
  const rest = text.slice(sourceName.length);
  const known = IN_CHINESE.find(([english]) => english.test(rest));
  return known ? sourceName + rest.replace(...known) : text;
}

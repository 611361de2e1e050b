import type { Period } from '../../../core/contract/insight-fields.ts';
import type { Risk } from '../../../core/contract/recall.ts';
import { counted, formatNumber } from '../../language/format.ts';
import { defineWords } from '../../language/language.ts';

export const periodNames = defineWords<Record<Period, string>>({
  '5h': ['Last 5 hours', '最近 5 小时'],
  '24h': ['Last 24 hours', '最近 24 小时'],
  '7d': ['Last 7 days', '最近 7 天'],
  '30d': ['Last 30 days', '最近 30 天'],
  all: ['All time', '全部时间'],
});

export const riskNames = defineWords<Record<Risk, string>>({
  high: ['High risk', '高风险'],
  moderate: ['Moderate risk', '中等风险'],
  low: ['Low risk', '低风险'],
  unknown: ['No history', '没有记录'],
});

export const strategyNames = defineWords({
  scamper: ['SCAMPER', '奔驰法'],
  analogy: ['Analogy', '类比'],
  'first-principles': ['First principles', '第一性原理'],
  'random-stimulus': ['Random stimulus', '随机刺激'],
  'constraint-inversion': ['Constraint inversion', '约束反转'],
});

export const t = defineWords({
  activity: ['Activity', '活动'],
  suggestions: ['Suggestions', '建议'],
  sharing: ['Sharing', '共享'],
  ideas: ['Ideas', '灵感'],
  ask: ['Ask', '咨询'],
  period: ['Period', '时间范围'],
  emptyTitle: ['No activity yet', '还没有活动'],
  emptyHint: ['Insights grow from the turns that Mio observes.', '洞察来自 Mio 观察到的对话。'],
  seeHosts: ['See your hosts', '查看宿主'],
  turns: ['Turns', '对话轮数'],
  passRate: ['Checks passed', '检查通过率'],
  tokens: ['Tokens', 'Token'],
  tokensIn: ['Tokens in', '输入'],
  tokensOut: ['Tokens out', '输出'],
  streak: ['Streak', '连续活跃'],
  days: [(count: number) => counted(count, 'day'), (count) => `${formatNumber(count)} 天`],
  year: ['The last year', '最近一年'],
  yearSummary: [
    (active: number, longest: number) => `${counted(active, 'active day')}, at most ${formatNumber(longest)} in a row`,
    (active, longest) => `活跃 ${formatNumber(active)} 天，最长连续 ${formatNumber(longest)} 天`,
  ],
  dayTurns: [
    (count: number, day: string) => `${counted(count, 'turn')} on ${day}`,
    (count, day) => `${day}：${formatNumber(count)} 轮`,
  ],
  byHost: ['By agent', '按智能体'],
  byModel: ['By model', '按模型'],
  byProject: ['By project', '按项目'],
  checks: ['What checks proved', '检查结果'],
  cutShort: ['Cut short', '未正常结束'],
  unknownModel: ['Unknown model', '未知模型'],
  nothingInPeriod: ['No turn falls in this period.', '这段时间内没有对话。'],
  errors: ['Errors that keep coming back', '反复出现的错误'],
  seenIn: [
    (turns: number, sessions: number) => `${counted(turns, 'turn')} in ${counted(sessions, 'session')}`,
    (turns, sessions) => `${sessions} 个会话中的 ${turns} 轮`,
  ],
  seeFix: ['See the fix', '查看修复'],
  reuse: ['Did this help?', '这些记忆有帮助吗？'],
  reuseHint: [
    'One agent was told what another had learned, and its checks then passed. Confirming lifts the memory in search.',
    '某个智能体得知了另一个的经验，随后检查通过。确认后该记忆在搜索中的排名会提高。',
  ],
  confirm: ['It helped', '有帮助'],
  todo: ['Worth doing', '值得一做'],
  nothingToDo: ['Nothing to suggest', '暂无建议'],
  nothingToDoHint: [
    'Recurring errors, duplicate notes and reuse to confirm would appear here.',
    '反复出现的错误、重复的笔记和待确认的复用会显示在这里。',
  ],
  noIdeas: ['No ideas yet', '还没有灵感'],
  ideasHint: [
    'Name a goal, and Mio starts lines of thought from your past decisions and problems, for an agent to develop.',
    '给出一个目标，Mio 会根据过去的决定和问题提出思路，交给智能体展开。',
  ],
  newIdeas: ['Start ideas', '生成灵感'],
  goal: ['Goal', '目标'],
  goalExample: ['Make checkout faster', '让结账更快'],
  constraints: ['Constraints, one a line', '约束（每行一条）'],
  copyIdea: ['Copy for an agent', '复制给智能体'],
  route: ['Which agent should take a task?', '这项任务该交给哪个智能体？'],
  routeHint: ['By how often each one’s checks passed on similar tasks.', '依据各智能体在相似任务上的检查通过率。'],
  task: ['Task', '任务'],
  taskExample: ['Fix a flaky payment test', '修复不稳定的支付测试'],
  recommended: [
    (host: string) => `${host} has the best record on similar tasks.`,
    (host) => `${host} 在相似任务上的表现最好。`,
  ],
  noEvidence: ['There is not enough evidence to name one.', '证据不足，无法推荐。'],
  passedOf: [
    (passed: number, total: number) => `${passed} of ${total} passed`,
    (passed, total) => `${total} 次中通过 ${passed} 次`,
  ],
  policy: ['Is a command safe to run?', '这条命令安全吗？'],
  policyHint: [
    'Checked against rules, its history and your notes. Nothing is run.',
    '依据规则、历史和你的笔记进行判断，不会实际运行。',
  ],
  failedOf: [
    (failures: number, runs: number) => `It failed ${failures} of ${counted(runs, 'time')}.`,
    (failures, runs) => `运行 ${runs} 次，失败 ${failures} 次。`,
  ],
  ideasNeedProject: [
    'Ideas start from a project’s memory. A repository becomes a project when an agent first works in it.',
    '想法来自项目的记忆。智能体首次在某个仓库中工作时，它就会成为一个项目。',
  ],
  reuseConfirmed: ['Confirmed. It now ranks higher in search.', '已确认，它在搜索中的排名会更靠前。'],
  reuseDismissed: ['Dismissed. It is no longer counted.', '已忽略，不再计入统计。'],
  mostFrequent: [(count: number) => `The ${count} most frequent.`, (count) => `最常见的 ${count} 个。`],
});

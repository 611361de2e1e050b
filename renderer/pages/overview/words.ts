import { counted } from '../../language/format.ts';
import { defineWords } from '../../language/language.ts';

export const t = defineWords({
  attention: ['Needs attention', '需要处理'],
  paused: ['Mio is paused: it captures and injects nothing.', 'Mio 已暂停：不会记录，也不会注入任何内容。'],
  resume: ['Resume', '恢复'],
  review: ['Review', '查看'],
  isWaiting: [(host: string) => `${host} is waiting for you`, (host) => `${host} 在等你处理`],
  needsInput: [(job: string) => `${job} is waiting for input`, (job) => `${job} 正在等待输入`],
  answer: ['Answer', '回答'],
  shared: [
    (count: number, path: string) => `${count} sessions are editing ${path}`,
    (count, path) => `${count} 个会话正在修改 ${path}`,
  ],
  sameWorktree: ['In the same worktree, so they can overwrite each other.', '位于同一工作树，可能互相覆盖。'],
  otherWorktrees: ['In different worktrees, so they will meet at a merge.', '位于不同工作树，合并时可能冲突。'],
  noHosts: ['No agent is connected yet', '还没有连接任何智能体'],
  noHostsHint: ['Connect one to give it the shared memory.', '连接后它就能使用共享记忆。'],
  handoff: [(from: string, to: string) => `Handoff from ${from} to ${to}`, (from, to) => `${from} 交接给 ${to}`],
  cannotWake: ['It has news and cannot be woken. Send it a prompt.', '它有新消息，但无法唤醒。请给它发一条提示。'],
  handoffHint: ['Waiting for its next session here', '等待它在此项目中的下一个会话'],
  quietTitle: ['All quiet', '一切安静'],
  quietHint: [
    'Open agent sessions, running jobs and watches appear here, by project.',
    '打开的智能体会话、运行中的任务和监视会按项目显示在这里。',
  ],
  recap: ['Recap', '工作回顾'],
  lastWork: ['Nothing lately, so these are the last days with any work.', '近期没有工作，以下是最后有工作的那几天。'],
  period: ['Period', '时间范围'],
  days: [(count: number) => (count === 1 ? '24 hours' : `${count} days`), (count) => `${count} 天`],
  commits: [(count: number) => counted(count, 'commit'), (count) => `${count} 个提交`],
  files: [(count: number) => counted(count, 'file'), (count) => `${count} 个文件`],
  moreBranches: [(count: number) => `More branches (${count})`, (count) => `更多分支（${count}）`],
});

export const looseEndNames = defineWords({
  failing: ['Still failing', '仍未通过'],
  interrupted: ['Cut short', '被中断'],
  left: ['Left', '待完成'],
  question: ['Unanswered', '未回答'],
});

import type { PassageKind } from '../../../core/contract/passages.ts';
import type { InjectionTrigger } from '../../../core/contract/recall.ts';
import type { Outcome, Verification } from '../../../core/contract/turns.ts';
import type { Handoff, SessionState } from '../../../core/contract/wakes.ts';
import { counted, formatCompact, formatNumber } from '../../language/format.ts';
import { defineWords } from '../../language/language.ts';

export const turnStates = defineWords<Record<Outcome | Verification, string>>({
  success: ['Answered', '已回答'],
  failure: ['Ended in an error', '出错结束'],
  aborted: ['Interrupted', '已中断'],
  unfinished: ['Unfinished', '未完成'],
  passed: ['Checks passed', '检查通过'],
  failed: ['Checks failed', '检查失败'],
  stale: ['Edited after checks', '检查后有改动'],
  unchecked: ['Not checked', '未检查'],
});

export const liveStates = defineWords<Record<SessionState, string>>({
  working: ['Working', '工作中'],
  idle: ['Idle', '空闲'],
  waiting: ['Waiting for you', '等待你处理'],
  gone: ['Closed', '已关闭'],
});

export const triggerNames = defineWords<Record<InjectionTrigger, string>>({
  'session-start': ['Mio briefed the session as it started', 'Mio 在会话开始时提供了背景'],
  prompt: ['Mio recalled this for the prompt', 'Mio 针对提示回忆起'],
  failure: ['Mio recalled this after a failed command', 'Mio 在命令失败后回忆起'],
  file: ['Mio recalled this as a file was touched', 'Mio 在接触文件时回忆起'],
  news: ['Mio passed on news of its jobs', 'Mio 转告了任务的新消息'],
  command: ['Mio told it the rules for a command', 'Mio 告知了与命令有关的规则'],
  correction: ['Mio asked it to record a correction', 'Mio 请它记下你的纠正'],
  handoff: ['Mio handed work to it', 'Mio 向它交接了工作'],
});

export const handoffStates = defineWords<Record<Handoff['status'], string>>({
  pending: ['Waiting for its next session', '等待它的下一个会话'],
  taken: ['Received', '已接收'],
  cancelled: ['Taken back', '已撤回'],
  expired: ['Expired unread', '未被接收，已过期'],
});

export const passageNames = defineWords<Record<PassageKind, string>>({
  prompt: ['Prompt', '提示'],
  message: ['Sent meanwhile', '期间发送'],
  reply: ['Your reply', '你的回答'],
  feedback: ['Your feedback', '你的反馈'],
  pasted: ['Pasted', '粘贴的内容'],
  plan: ['Plan', '计划'],
  explanation: ['Along the way', '过程说明'],
  answer: ['Earlier answer', '先前的回答'],
  report: ['Report', '报告'],
  summary: ['Summary of the conversation', '对话摘要'],
  title: ['Title', '标题'],
});

export const t = defineWords({
  emptyTitle: ['No sessions yet', '还没有会话'],
  emptyHint: [
    'Work with any coding agent, and each turn appears here moments after it ends.',
    '使用任意编程智能体，每轮对话结束后就会出现在这里。',
  ],
  seeHosts: ['See your hosts', '查看宿主'],
  noMatchesHint: ['Try fewer words, or another agent or project.', '试试更少的关键词，或换一个智能体或项目。'],
  untitled: ['Untitled session', '未命名会话'],
  turns: [(count: number) => counted(count, 'turn'), (count) => `${formatNumber(count)} 轮`],
  tokens: [(count: number) => `${formatCompact(count)} tokens`, (count) => `${formatCompact(count)} token`],
  bytes: [(count: number) => counted(count, 'byte'), (count) => `${formatNumber(count)} 字节`],
  injected: [
    (tokens: number) => `about ${formatCompact(tokens)} from Mio`,
    (tokens) => `约 ${formatCompact(tokens)} 来自 Mio`,
  ],
  earlierTurns: [(count: number) => `Show ${counted(count, 'earlier turn')}`, (count) => `显示更早的 ${count} 轮`],
  wake: ['Woken by a notice', '由通知唤醒'],
  'parent-agent': ['Sub-agent', '子智能体'],
  teammate: ['From a teammate', '来自队友智能体'],
  schedule: ['Scheduled', '定时触发'],
  host: ['Begun by the host', '由宿主发起'],
  program: ['Run by another program', '由其他程序运行'],
  internal: ['The host’s own check', '宿主的内部调用'],
  undone: ['Undone', '已撤销'],
  notApproved: ['not approved', '未批准'],
  showAsides: [
    (count: number) => `Show ${counted(count, 'finding')} along the way`,
    (count) => `显示过程中的 ${count} 条发现`,
  ],
  hideAsides: ['Hide the findings', '隐藏过程中的发现'],
  command: ['Ran', '运行'],
  edit: ['Edited', '修改'],
  committed: ['Committed', '提交'],
  amended: ['Amended a commit', '修订提交'],
  pullRequest: ['Opened a pull request', '创建拉取请求'],
  exitCode: [(code: number) => `exit ${code}`, (code) => `退出码 ${code}`],
  continue: ['Continue', '继续'],
  continueTitle: ['Continue this session', '继续此会话'],
  continueHint: ['Run this command in a terminal.', '请在终端中运行以下命令。'],
  continueIn: ['In', '使用'],
  reopens: [
    (host: string) => `It reopens the whole conversation in ${host}.`,
    (host) => `将在 ${host} 中重新打开整段对话。`,
  ],
  opensNew: [
    (host: string) => `It opens a new ${host} session, which is told where this one stopped.`,
    (host) => `将打开新的 ${host} 会话，并告知它此会话的进展。`,
  ],
  stillOpen: ['This session may still be open. Close it there first.', '此会话可能仍处于打开状态，请先将其关闭。'],
  copyCommand: ['Copy command', '复制命令'],
  handOffAndCopy: ['Hand off and copy', '交接并复制'],
  handOff: ['Hand off', '交接'],
  handOffTitle: ['Hand this work to another agent', '把这项工作交给另一个智能体'],
  handOffHint: [
    'Its next session in this project reads this, and takes over the running jobs and watches.',
    '它在此项目中的下一个会话会读到以下内容，并接管运行中的任务和监视。',
  ],
  to: ['To', '交给'],
  note: ['Where things stand', '当前进展'],
  handedOff: [
    (host: string) => `Handed off. Start ${host} in this project.`,
    (host) => `已交接，请在此项目中启动 ${host}。`,
  ],
  changes: ['Show changes', '查看改动'],
  changesTitle: ['Files this session changed', '此会话改动的文件'],
  against: ['Compared with', '对比基准'],
  noChanges: ['They do not differ from this ref.', '与该基准没有差异。'],
  truncated: ['The rest of the diff is too long to show.', '其余差异过长，未显示。'],
  copyId: ['Copy session id', '复制会话 ID'],
  forgetTitle: ['Forget this session for good?', '彻底删除此会话？'],
  search: ['Search sessions', '搜索会话'],
  laterTurns: [(count: number) => `Show ${counted(count, 'later turn')}`, (count) => `显示之后的 ${count} 轮`],
  handedFrom: [(host: string) => `Took over work from ${host}`, (host) => `接手了 ${host} 的工作`],
  handedTo: [(host: string) => `Handed off to ${host}`, (host) => `已交接给 ${host}`],
  openOther: ['Open that session', '打开该会话'],
  takeBack: ['Take back', '撤回'],
  takeBackTitle: ['Take this handoff back?', '撤回此交接？'],
  takeBackHint: [
    'No session will get it, and what was typed for it is not kept.',
    '任何会话都不会收到它，为它填写的内容也不会保留。',
  ],
  notConnected: [
    (host: string) => `Mio is not installed in ${host}, which will not get this until it is. Install it under Hosts.`,
    (host) => `${host} 中尚未安装 Mio，安装前它收不到这次交接。请到“宿主”页面安装。`,
  ],
  noteCut: ['The end of what you typed does not fit, and is left out.', '你输入的内容过长，末尾部分不会被交接。'],
});

import { counted, formatNumber } from '../../language/format.ts';
import { defineWords } from '../../language/language.ts';

export const t = defineWords({
  title: ['Welcome to Mio', '欢迎使用 Mio'],
  pitch: [
    'One memory for all your coding agents, and an eye on the work they leave running. No account, and nothing leaves this computer.',
    '让你所有的编程智能体共用一份记忆，并替你照看它们留下的任务。无需账号，数据不会离开这台电脑。',
  ],
  found: ['Agents on this computer', '这台电脑上的智能体'],
  writes: [
    'Mio adds its server, hooks and a few usage rules to each one’s settings. You can undo this at any time.',
    'Mio 会在各智能体的设置中加入自己的服务、钩子和几条使用规则。随时可以撤销。',
  ],
  none: ['No coding agent found', '没有发现编程智能体'],
  noneHint: [(hosts: string) => `Mio works with ${hosts}.`, (hosts) => `Mio 支持 ${hosts}。`],
  checkAgain: ['Check again', '重新检测'],
  files: [(count: number) => `Changes ${counted(count, 'file')}`, (count) => `将改动 ${count} 个文件`],
  writesBack: ['also writes a daily digest inside your projects', '还会在你的项目中写入每日摘要'],
  showChanges: ['Show changes', '查看改动'],
  connected: ['Connected', '已连接'],
  history: ['Your history', '你的历史记录'],
  reads: [
    'Mio reads the transcripts and memories of the agents that are switched on, and keeps prompts, answers, commands and errors, with secrets redacted.',
    'Mio 会读取已开启的智能体的对话记录和记忆，保存提示、回答、命令和错误，并隐去其中的密钥。',
  ],
  unread: ['Nothing is read until you have chosen.', '在你做出选择之前，不会读取任何内容。'],
  leftAlone: ['Its transcripts and memories are not read', '不会读取它的对话记录和记忆'],
  start: ['Start reading', '开始读取'],
  reading: ['Reading…', '正在读取…'],
  upToDate: ['Up to date', '已是最新'],
  read: [
    (turns: number, transcripts: number) => `${counted(turns, 'turn')} from ${counted(transcripts, 'transcript')}`,
    (turns, transcripts) => `${formatNumber(transcripts)} 份记录，共 ${formatNumber(turns)} 轮对话`,
  ],
  connect: [
    (count: number) => `Connect and read ${counted(count, 'agent')}`,
    (count) => `连接并读取 ${count} 个智能体`,
  ],
  skip: ['Not now', '以后再说'],
  finish: ['Open Mio', '进入 Mio'],
  seeFindings: ['See what Mio learned', '看看 Mio 学到了什么'],
  findings: ['What Mio learned from your history', 'Mio 从你的历史记录中学到的'],
  findingsHint: [
    'Your connected agents now get this when it matters. You can change or remove any of it under Memory.',
    '已连接的智能体从现在起都能用上这些内容。你可以在“记忆”中随时修改或删除。',
  ],
  nothingYet: ['Nothing so far. Mio learns from each turn as it ends.', '暂时还没有。Mio 会在每轮对话结束时学习。'],
  sessions: ['Sessions', '会话'],
  rules: ['What you told your agents', '你对智能体的要求'],
  rulesHint: ['You need not say it again.', '以后不必再重复。'],
  proposals: ['What may be a rule of yours', '可能是你的规则'],
  proposalsHint: ['No agent sees it until you accept it.', '在你接受之前，任何智能体都看不到。'],
  pitfalls: ['Errors that were solved before', '以前解决过的错误'],
  pitfallsHint: ['An agent that meets one again is told what worked.', '智能体再次遇到时，会被告知当时的解决办法。'],
  recent: ['Where you left off', '最近的工作'],
  recentHint: ['Any agent can look up how these went.', '任何智能体都可以查到它们的经过。'],
  review: [(count: number) => `Review ${counted(count, 'proposal')}`, (count) => `查看 ${count} 条待确认规则`],
});

import { counted } from '../../language/format.ts';
import { defineWords } from '../../language/language.ts';

export const t = defineWords({
  learned: ['Learned', '已学到'],
  proposals: ['Proposals', '待确认'],
  rules: ['Rules', '规则'],
  decisions: ['Decisions', '决定'],
  pitfalls: ['Pitfalls', '踩过的坑'],
  proposal: ['Proposed rule', '建议的规则'],
  proposalHint: [
    'No agent sees this until you accept it. Press Y to accept, E to edit or D to dismiss.',
    '在你接受之前，任何智能体都看不到它。按 Y 接受，E 修改，D 忽略。',
  ],
  saidIn: [(count: number) => `Said in ${counted(count, 'session')}`, (count) => `在 ${count} 个会话中说过`],
  givenTo: [
    (count: number) => (count === 0 ? 'Not given yet' : `Given to ${counted(count, 'session')}`),
    (count) => (count === 0 ? '尚未提供' : `已提供给 ${count} 个会话`),
  ],
  metIn: [(count: number) => `Met in ${counted(count, 'session')}`, (count) => `在 ${count} 个会话中遇到过`],
  workaround: ['Workaround', '变通办法'],
  worksAround: [
    (plain: string, instead: string) =>
      `Agents are told to run “${instead}” in place of “${plain}”, until that works again.`,
    (plain, instead) => `在“${plain}”恢复正常之前，会告知智能体改用“${instead}”。`,
  ],
  youSaid: ['You said', '你说过'],
  accept: ['Accept', '接受'],
  editAndAccept: ['Edit and accept', '修改后接受'],
  rule: ['Rule', '规则'],
  accepted: ['It is a rule now', '已成为规则'],
  dismissed: ['Dismissed. It will not come back.', '已忽略，不会再出现。'],
  promote: ['Add to AGENTS.md or CLAUDE.md…', '写入 AGENTS.md 或 CLAUDE.md…'],
  promoteTitle: ['Add this rule to the repository', '把这条规则写入仓库'],
  promoteHint: [
    'Agents that load this file will get the rule from there.',
    '加载该文件的智能体将直接从中获得这条规则。',
  ],
  add: ['Add', '写入'],
  promoted: ['Added', '已写入'],
  alreadyThere: [(path: string) => `${path} has this rule already.`, (path) => `${path} 中已有这条规则。`],
  emptyTitle: ['Nothing learned yet', '还没有学到任何内容'],
  emptyHint: [
    'When you tell agents something twice, or say “from now on…”, it becomes a rule for all of them.',
    '同一句要求对智能体说两次，或者说“以后都……”，它就会成为所有智能体的规则。',
  ],
  browseAll: ['Browse all memory', '浏览全部记忆'],
  learn: ['Learn from history…', '从历史中学习…'],
  learnTitle: ['Let an agent find your rules', '让智能体找出你的规则'],
  learnHint: [
    'It reads your past messages, without tools. This sends them to its provider, and spends your tokens.',
    '智能体会在不使用工具的情况下阅读你过去的消息。这会把消息发送给其模型提供方，并消耗你的 token。',
  ],
  agent: ['Agent', '智能体'],
  backlog: [
    (messages: number, tokens: string) => `To send: ${counted(messages, 'message')}, about ${tokens} tokens.`,
    (messages, tokens) => `将发送 ${messages} 条消息，约 ${tokens} 个 token。`,
  ],
  nothingLeft: ['All of your messages have been read.', '你的消息都已读完。'],
  noHost: [
    'No agent that can run headless was found. Tell yours to follow “mio learn next”.',
    '没有找到可在后台运行的智能体。请让你的智能体按照“mio learn next”的说明操作。',
  ],
  send: ['Send', '发送'],
  progress: [
    (done: number, all: number) => `Reading batch ${done} of ${all}. Cancel stops after this one.`,
    (done, all) => `正在读取第 ${done} 批，共 ${all} 批。取消后将在本批结束时停止。`,
  ],
  learnedCount: [(count: number) => `Learned ${count} new`, (count) => `新学到 ${count} 条`],
  firstOnly: [
    (group: string, count: number) => `${group}: the first ${count}. Browse has all`,
    (group, count) => `${group}：前 ${count} 条，全部见“浏览”`,
  ],
});

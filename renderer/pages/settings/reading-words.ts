import { counted, formatNumber } from '../../language/format.ts';
import { defineWords } from '../../language/language.ts';

export const t = defineWords({
  outsideTitle: [
    (turns: number, sessions: number) => `Delete ${counted(turns, 'turn')} from ${counted(sessions, 'session')}?`,
    (turns, sessions) => `删除 ${formatNumber(sessions)} 个会话中的 ${formatNumber(turns)} 轮对话？`,
  ],
  outsideHint: [
    'Mio read this before, and would not read it now. Deleting also reaches the backups. Your own notes and the agents’ files stay.',
    '这些内容是之前读取的，已不在当前的读取范围内。删除时也会从备份中清除。你自己的笔记和智能体的文件不受影响。',
  ],
  older: ['Older than the history to read', '早于读取的历史范围'],
  turns: [(count: number) => counted(count, 'turn'), (count) => `${formatNumber(count)} 轮对话`],
  notes: [
    (count: number) => `${counted(count, 'note')} from agents’ own memories`,
    (count) => `${formatNumber(count)} 条来自智能体自身记忆的笔记`,
  ],
  both: [(first: string, second: string) => `${first} and ${second}`, (first, second) => `${first}和 ${second}`],
  deleteAll: [(amount: string) => `Delete ${amount}?`, (amount) => `删除 ${amount}？`],
  keep: ['Keep', '保留'],
  delete: ['Delete', '删除'],
  deleted: [(amount: string) => `Deleted ${amount}`, (amount) => `已删除 ${amount}`],
  catchUpTitle: [
    (name: string) => `Also read the time for which ${name} was kept out?`,
    (name) => `也要读取 ${name} 被排除期间的内容吗？`,
  ],
  catchUpHint: [
    'Mio reads what is done from now on. What it has not read so far stays unread, unless you choose to read it.',
    'Mio 会读取从现在起的内容。此前未读取的内容不会被读取，除非你选择读取。',
  ],
  leaveUnread: ['Leave it unread', '不读取'],
  catchUp: ['Read it', '读取'],
  excludedWith: [(name: string) => `Kept out with ${name}`, (name) => `随 ${name} 一同排除`],
  mergeExcluded: [
    'One of the two is kept out, so the merged project will be.',
    '其中一个项目已被排除，合并后的项目也将被排除。',
  ],
});

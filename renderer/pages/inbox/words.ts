import type { EventType } from '../../../core/contract/events.ts';
import { counted, formatCompact, formatNumber } from '../../language/format.ts';
import { defineWords } from '../../language/language.ts';

export const eventNames = defineWords<Record<EventType, string>>({
  match: ['Pattern matched', '模式匹配'],
  output: ['New output', '有新输出'],
  exit: ['Job ended', '任务结束'],
  question: ['Waiting for input', '等待输入'],
  'pattern-timeout': ['Pattern too slow', '模式耗时过长'],
  succeeded: ['Succeeded', '已成功'],
  failed: ['Failed', '已失败'],
  cancelled: ['Cancelled', '已取消'],
  deadline: ['Deadline passed', '已过截止时间'],
  expired: ['Watch expired', '监视已过期'],
  reminder: ['Reminder', '提醒'],
  stalled: ['Stalled', '已停滞'],
  degraded: ['Watch degraded', '监视不稳定'],
  unhealthy: ['Job unhealthy', '任务不健康'],
  approval: ['Approval needed', '需要批准'],
  'agent-waiting': ['Agent is waiting for you', '智能体在等你'],
  'agent-finished': ['Agent finished', '智能体已完成'],
  warning: ['Warning', '警告'],
});

export const deliveryNames = defineWords({
  pending: ['Waiting to be heard', '等待送达'],
  sent: ['Sent', '已发送'],
  delivered: ['Heard', '已送达'],
  withdrawn: ['Withdrawn', '已撤回'],
});

export const t = defineWords({
  mine: ['For you', '给你的'],
  agents: ['For agents', '给智能体的'],
  unread: ['Unread', '未读'],
  markAllRead: ['Mark all read', '全部标为已读'],
  markedRead: [
    (count: number) => `Marked ${counted(count, 'notification')} as read`,
    (count) => `已将 ${formatNumber(count)} 条通知标为已读`,
  ],
  emptyTitle: ['Nothing has happened yet', '还没有任何通知'],
  emptyHint: [
    'Every notification is kept here: jobs that end, patterns that match, agents that wait for you.',
    '所有通知都会保留在这里：任务结束、模式匹配、智能体等待你处理。',
  ],
  notificationSettings: ['Notification settings', '通知设置'],
  open: ['Open', '打开'],
  copyText: ['Copy text', '复制内容'],
  fix: ['What fixed it before', '之前的修复方法'],
  fixedBy: [(fix: string) => `What fixed it before: ${fix}`, (fix) => `之前的修复方法：${fix}`],
  remedy: ['What to do', '处理方法'],
  when: ['When', '时间'],
  occurrences: ['Occurrences', '次数'],
  noMessages: ['No messages for agents', '没有给智能体的消息'],
  noMessagesHint: [
    'When a job or watch that an agent started has news, Mio tells that session, and wakes it if it can.',
    '智能体启动的任务或监视有新消息时，Mio 会通知该会话，并在可能时唤醒它。',
  ],
  seeHosts: ['See which hosts can be woken', '查看哪些宿主可被唤醒'],
  cost: [
    (wakes: number, tokens: number) =>
      `In the last 7 days, ${counted(wakes, 'wake')} began turns that used ${formatCompact(tokens)} tokens.`,
    (wakes, tokens) =>
      `最近 7 天共唤醒 ${formatNumber(wakes)} 次，由此产生的对话使用了 ${formatCompact(tokens)} token。`,
  ],
});

import { counted, formatNumber } from '../../language/format.ts';
import { defineWords } from '../../language/language.ts';

export const t = defineWords({
  title: ['One memory on all your machines', '多台设备共用一份记忆'],
  hint: [
    'Notes, rules and turns travel through a git repository or a folder of your own.',
    '笔记、规则和对话轮次通过你自己的 git 仓库或文件夹同步。',
  ],
  isOff: ['Sync is off', '同步未开启'],
  offHint: ['Give each machine the same remote.', '在每台设备上填写同一个远程位置。'],
  setUp: ['Set up sync', '设置同步'],
  remote: ['Remote', '远程位置'],
  remoteHint: [
    'A git address that you can push to without being asked for a password, or a folder.',
    '无需输入密码即可推送的 git 地址，或一个文件夹。',
  ],
  name: ['This machine’s name', '本机名称'],
  nameHint: ['Leave it empty for the host name.', '留空则使用主机名。'],
  encrypt: ['Encrypt what reaches the remote', '加密发送到远程位置的内容'],
  passphrase: ['Passphrase', '口令'],
  passphraseHint: ['The same on every machine. Nobody can recover it.', '每台设备使用同一口令，遗忘后无法找回。'],
  again: ['Passphrase again', '再次输入口令'],
  differ: ['The two differ.', '两次输入不一致。'],
  readable: ['Whoever can read the remote can then read your memory.', '能读取远程位置的人都将能读取你的记忆。'],
  encrypted: ['Encrypted', '已加密'],
  unencrypted: ['Not encrypted', '未加密'],
  lastSynced: [(when: string) => `Last synced ${when}`, (when: string) => `上次同步：${when}`],
  never: ['Not synced yet', '尚未同步'],
  waiting: [
    (count: number) => `${counted(count, 'change')} waiting`,
    (count: number) => `${formatNumber(count)} 项更改待发送`,
  ],
  nothingWaits: ['Nothing is waiting to be sent.', '没有待发送的内容。'],
  syncNow: ['Sync now', '立即同步'],
  synced: [
    (sent: number, received: number) => `Sent ${counted(sent, 'record')}, received ${formatNumber(received)}.`,
    (sent: number, received: number) => `已发送 ${formatNumber(sent)} 条记录，收到 ${formatNumber(received)} 条。`,
  ],
  turnOff: ['Turn off', '关闭同步'],
  turnOffTitle: ['Turn sync off?', '关闭同步？'],
  turnOffHint: ['Your memory here and the remote stay as they are.', '本机的记忆和远程位置均保持不变。'],
  machines: ['Machines', '设备'],
  thisMachine: ['This machine', '本机'],
  lastWrote: [(when: string) => `Last sent ${when}`, (when: string) => `上次发送：${when}`],
  projects: ['Projects', '项目'],
  projectsHint: [
    'A project that is off leaves the remote. Each machine keeps what it has of it.',
    '关闭的项目会从远程位置移除，各设备保留已有的内容。',
  ],
  conflicts: ['Edited in two places', '在两处被修改'],
  conflictsHint: ['Agents get the first text until you choose.', '在你选择之前，智能体使用第一段文字。'],
  keep: ['Keep this', '保留这段'],
});

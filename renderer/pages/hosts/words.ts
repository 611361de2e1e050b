import type { FileChange, HostState } from '../../../core/contract/hosts.ts';
import type { WakeRoute } from '../../../core/contract/wakes.ts';
import { defineWords } from '../../language/language.ts';

export const stateNames = defineWords<Record<HostState, string>>({
  'not-found': ['Not found', '未找到'],
  available: ['Available', '可连接'],
  'needs-approval': ['Needs approval', '待批准'],
  configured: ['Configured', '已配置'],
  working: ['Working', '运行正常'],
  'needs-repair': ['Needs repair', '需要修复'],
});

export const stateHints = defineWords<Record<HostState, string>>({
  'not-found': ['Mio sees no sign of it on this computer.', '这台电脑上没有发现它。'],
  available: [
    'Install Mio to give it the shared memory, jobs and watches. You see every change first.',
    '安装后它就能使用共享记忆、任务和监视。所有改动都会先让你过目。',
  ],
  'needs-approval': ['One step is left, and only you can take it.', '还差一步，需要你亲自完成。'],
  configured: [
    'Start a new session in it, and Mio will confirm that it works.',
    '在其中开启新会话后，Mio 会确认它是否正常工作。',
  ],
  working: ['It has been seen using Mio.', '已确认它正在使用 Mio。'],
  'needs-repair': ['Part of the install is missing or out of date.', '部分安装内容已缺失或过期。'],
});

export const wakeHints = defineWords<Record<WakeRoute, string>>({
  waiter: ['An idle session is woken by a waiting hook.', '由等待中的钩子唤醒空闲会话。'],
  queue: ['An idle session is woken through its message queue.', '通过消息队列唤醒空闲会话。'],
  plugin: ['An idle session is woken by Mio’s plugin.', '由 Mio 插件唤醒空闲会话。'],
  'next-prompt': ['It hears of events with its next prompt or tool result.', '它会在下一次提示或工具结果中收到事件。'],
});

export const fileActions = defineWords<Record<FileChange['action'], string>>({
  create: ['New file', '新建'],
  edit: ['Edited', '修改'],
  delete: ['Deleted', '删除'],
});

export const t = defineWords({
  found: ['On this computer', '本机已有'],
  others: ['Also supported', '同样支持'],
  install: ['Install', '安装'],
  repair: ['Repair', '修复'],
  remove: ['Remove', '移除'],
  installTitle: [(host: string) => `Install Mio in ${host}`, (host) => `在 ${host} 中安装 Mio`],
  repairTitle: [(host: string) => `Repair Mio in ${host}`, (host) => `修复 ${host} 中的 Mio`],
  removeTitle: [(host: string) => `Remove Mio from ${host}`, (host) => `从 ${host} 中移除 Mio`],
  installDone: [(host: string) => `Mio is installed in ${host}`, (host) => `已在 ${host} 中安装 Mio`],
  repairDone: [(host: string) => `Repaired Mio in ${host}`, (host) => `已修复 ${host} 中的 Mio`],
  repairUnchanged: [(host: string) => `Nothing was changed in ${host}`, (host) => `未改动 ${host} 的任何设置`],
  removeDone: [(host: string) => `Removed Mio from ${host}`, (host) => `已从 ${host} 中移除 Mio`],
  preview: ['Only these lines change, and each file is backed up first.', '只会改动以下内容，每个文件都会先备份。'],
  nothingChanges: ['No file needs to change.', '无需改动任何文件。'],
  nextSteps: ['What is left to do:', '接下来：'],
  approve: ['Approve Mio’s tools that run no commands', '预先批准不执行命令的 Mio 工具'],
  approveHint: ['Tools that run commands always ask.', '会执行命令的工具始终需要询问。'],
  writeBack: ['Write recent turns into rules files', '将最近的对话写入规则文件'],
  writeBackHint: [
    'For when hooks do not run. This writes inside your repositories.',
    '适用于钩子无法运行的情况，会写入你的代码仓库。',
  ],
  suggestWriteBack: [
    'Its hook has never been seen to run. Writing into rules files gets context to it anyway.',
    '从未见到它的钩子运行。改为写入规则文件，仍可把上下文传给它。',
  ],
  read: ['Learn from its transcripts', '从它的对话记录中学习'],
  readHint: ['Secrets are redacted before anything is stored.', '保存前会先隐去密钥。'],
  inject: ['Give it context unasked', '主动提供上下文'],
  injectHint: ['Pinned notes, relevant memories and earlier fixes.', '置顶笔记、相关记忆和以往的修复方法。'],
  sharing: ['Sharing', '共享'],
  configured: ['Configured', '已配置'],
  seenWorking: ['Seen working', '确认可用'],
  canWake: ['Can be woken', '可被唤醒'],
  yes: ['Yes', '是'],
  no: ['No', '否'],
  notYet: ['Not yet', '尚未'],
  notConfirmed: ['Not confirmed', '未确认'],
  tools: ['Tools', '工具'],
  hooks: ['Hooks', '钩子'],
  lastTurn: ['Last turn', '最近对话'],
  executable: ['Program', '程序'],
  folders: ['Folders', '文件夹'],
  testWake: ['Test wake', '测试唤醒'],
  wakeHeard: [(host: string) => `${host} heard the test wake`, (host) => `${host} 已收到测试唤醒`],
  untried: [
    'Mio supports it, but has not been tried against the real program.',
    'Mio 支持它，但尚未在真实程序上验证。',
  ],
  checkAgain: ['Check again', '重新检测'],
  otherAgent: ['Any other agent', '其他智能体'],
  byHand: ['Connect it by hand', '手动连接'],
  otherAgentHint: [
    'Any agent that speaks MCP can search and add to the shared memory, and run jobs and watches.',
    '任何支持 MCP 的智能体都可以搜索和补充共享记忆，并运行任务和监视。',
  ],
  entry: ['MCP entry', 'MCP 配置'],
  entryHint: ['Add it to the agent’s MCP servers.', '把它加入该智能体的 MCP 服务列表。'],
  rules: ['Usage rules', '使用规则'],
  rulesHint: ['Add them to the agent’s instructions.', '把它们加入该智能体的指令。'],
  handIn: ['Its turns, if you want them', '它的对话（可选）'],
  handInHint: [
    'Mio reads .jsonl files in this folder, one turn to a line. The manual’s page on hosts has the fields.',
    'Mio 会读取此文件夹中的 .jsonl 文件，每行一轮对话。字段说明见手册的“宿主”一页。',
  ],
  copy: ['Copy', '复制'],
});

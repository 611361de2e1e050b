import { defineWords } from '../../language/language.ts';

export const t = defineWords({
  why: ['Why…', '追溯…'],
  title: ['Why is it so?', '追溯来由'],
  target: ['Commit, file or file:line', '提交、文件或 文件:行号'],
  nothing: ['No session that Mio has read is behind it.', 'Mio 读过的会话中没有与它相关的。'],
  askedEarlier: [(request: string) => `Asked earlier: ${request}`, (request) => `此前的请求：${request}`],
  omitted: [(count: number) => `Earlier turns left out: ${count}`, (count) => `已省略更早的 ${count} 轮`],
});

export const roleNames = defineWords({
  committed: ['Committed it', '提交了它'],
  changed: ['Changed it', '修改了它'],
  mentioned: ['Named it', '提到了它'],
});

export const matchNames = defineWords({
  subject: [
    'Found by its subject: the session saw another hash, or none.',
    '按标题找到：会话中的哈希不同，或没有显示。',
  ],
  time: ['Found by its time and files: it was reworded since.', '按时间和文件找到：它的说明后来被改写过。'],
  'pull-request': ['Found by its pull request.', '按拉取请求找到。'],
  files: [
    'No session made this commit. These turns changed its files, and so probably led to it.',
    '这个提交不是会话做的。以下轮次修改过它的文件，很可能是它的来由。',
  ],
  mention: [
    'No session is known to have made this commit. This turn is the first to name it.',
    '不知道是哪个会话做了这个提交。这一轮最早提到它。',
  ],
});

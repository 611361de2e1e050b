export const insights = {
  '"{ref}" is not a branch, tag or commit of this repository.': '“{ref}”不是此仓库的分支、标签或提交。',
  '{agent} has {limit} subscriptions. Renew one with a short ttlDays to end it.':
    '{agent} 已有 {limit} 个订阅。用较短的 ttlDays 续订其中一个即可结束它。',
  '{id} was reported by an agent. Only an auto_claim can be confirmed.':
    '{id} 是智能体报告的。只有自动发现的复用才能确认。',
  'No session has changed a file here. "mio observe --once" reads history.':
    '还没有会话改动过这里的文件。运行“mio observe --once”可读取历史。',
  'The payload is over 1,000,000 characters.': '载荷超过 1,000,000 个字符。',
  "The session's folder ({cwd}) is not in a git repository.": '该会话的文件夹（{cwd}）不在 git 仓库中。',
  'There is no record of reuse {id}. "mio experience list" lists them.':
    '没有复用记录 {id}。运行“mio experience list”可列出所有记录。',
  'There is no session {id}. "mio sessions" lists them.': '没有会话 {id}。运行“mio sessions”可列出会话。',
} as const;

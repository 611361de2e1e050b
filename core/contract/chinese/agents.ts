export const agents = {
  '{host} needs repair. {fault}': '{host} 需要修复。{fault}',
  '{label} cannot be run without its tools. Tell it to follow "mio learn next" instead.':
    '{label} 无法在禁用工具的情况下运行。请改为让它按“mio learn next”的说明去做。',
  '{label} failed: {said}': '{label} 运行失败：{said}',
  '{label} printed more than {limit} MB.': '{label} 的输出超过 {limit} MB。',
  '{label} gave no answer within {minutes} minutes.': '{label} 在 {minutes} 分钟内没有回答。',
  "{label}'s command is not on the PATH.": 'PATH 中没有 {label} 的命令。',
  "{link} exists and is not Mio's link. Remove it, then try again.": '{link} 已存在，且不是 Mio 的链接。请移除后重试。',
  '{path} keeps changing while Mio edits it. Close the host and try again.':
    'Mio 编辑 {path} 时，它一直在变化。请关闭宿主后重试。',
  'exit code {code}': '退出码 {code}',
  'Mio is not installed in {host}. Run "mio install {name}".': 'Mio 尚未安装到 {host}。请运行“mio install {name}”。',
  'Move Mio to the Applications folder and start it from there, then install.':
    '请先把 Mio 移到“应用程序”文件夹并从那里启动，再安装。',
  'Several sessions start with "{start}", such as {id} and {other}.':
    '有多个会话以“{start}”开头，例如 {id} 和 {other}。',
  'There is no session {id}. "mio sessions --all" lists them.':
    '没有会话 {id}。运行“mio sessions --all”可列出所有会话。',
} as const;

export const supervision = {
  '… and {omitted|# more line|# more lines}': '…另有 {omitted|#} 行',
  '"--in {what}" hands it to a new session.': '用“--in {what}”可把它交给新会话。',
  '"{name}" could not be run: {reason}': '无法运行“{name}”：{reason}',
  '"{name}" failed: {complaint}': '“{name}”运行失败：{complaint}',
  '"{reference}" fits several {kind}s. Give more of the id.': '“{reference}”匹配多个{kind}，请提供更完整的 ID。',
  '"{reference}" fits several watches, such as {id} and {other}.': '“{reference}”匹配多个监视，例如 {id} 和 {other}。',
  '"{reference}" is both a job and a watch. Use {id} or {other}.':
    '“{reference}”既是任务又是监视，请使用 {id} 或 {other}。',
  '{host} cannot be started from a terminal. {instead}': '{host} 无法从终端启动。{instead}',
  '{host} has no command that opens a session': '{host} 没有可以打开会话的命令',
  '{host} has no command that takes a wake.': '{host} 没有可接收唤醒的命令。',
  '{host} takes a handoff only through Mio\'s hook. Run "mio install {name}", or "mio resume".':
    '{host} 只能通过 Mio 的钩子接收交接。请运行“mio install {name}”或“mio resume”。',
  '{id} has had all {maxRuns} of its runs. Start a new loop.': '{id} 的 {maxRuns} 次运行已全部用完，请新建循环。',
  '{id} is already {status}.': '{id} 已{status}。',
  "{id} is another session's goal, so you cannot run its check.": '{id} 是其他会话的目标，你不能运行它的检查。',
  '{label} {how}: events arrive with its next {carrier}.': '{label} {how}，事件会随它的下一次{carrier}送达。',
  '{label} {how}.': '{label} {how}。',
  '{label} {what} in {project}.': '{project} 中的 {label} {what}。',
  '{label} {what}.': '{label} {what}。',
  '{label} woke.': '{label} 已被唤醒。',
  '{lines|\n}': '{lines|\n}',
  '{members} {outcome}': '{members} {outcome}',
  '{minutes} min': '{minutes} 分钟',
  '{missing} "mio board --all" lists those that Mio\'s hooks have seen.':
    '{missing}运行“mio board --all”可列出 Mio 的钩子见过的会话。',
  '{name} {verdict}: {detail}': '{name} 已{verdict}：{detail}',
  '{name} {what}: {detail}': '{name} {what}：{detail}',
  '{path} is not a regular file.': '{path} 不是普通文件。',
  '{seconds} s': '{seconds} 秒',
  'a {kind} watch has no such setting.': '“{kind}”类型的监视没有这项设置。',
  'A session can have {limit} active loops. Stop one first.': '一个会话最多有 {limit} 个进行中的循环，请先停止一个。',
  'All {budget} of its turns are used.': '它的 {budget} 轮已全部用完。',
  'An agent can give a {kind} only to its own session.': '智能体只能给自己的会话设置{kind}。',
  'An idle {host} session cannot be woken, so it cannot have a {kind}.':
    '空闲的 {host} 会话无法被唤醒，因此不能设置{kind}。',
  'cannot be woken when idle': '空闲时无法唤醒',
  'Choose a session or a project.': '请选择会话或项目。',
  'close the watch instead of removing it.': '不能去掉，请改为关闭监视。',
  'did not run to the end': '没有运行到结束',
  'ended without a verdict': '已结束，但没有结论',
  'Episode {id} cannot be reopened: later news has taken its place.': '无法重新打开事项 {id}：它已被更新的消息取代。',
  'Episode {id} is already {state}.': '事项 {id} 已{state}。',
  'exit code {exitCode}: {line}': '退出码 {exitCode}：{line}',
  'finished after {minutes} min': '已完成，用时 {minutes} 分钟',
  'has {verdict}': '已{verdict}',
  'has another name, which may be outside the project': '还有另一个名称（硬链接），可能位于项目之外',
  'is {lifecycle}': '已{lifecycle}',
  "is one of Mio's own files": '是 Mio 自己的文件',
  "is outside the session's project": '在会话所属的项目之外',
  'is waiting for you': '在等你处理',
  'is woken by a background hook when idle': '空闲时由后台钩子唤醒',
  "is woken by Mio's plugin when idle": '空闲时由 Mio 的插件唤醒',
  'is woken through "{name}" when idle': '空闲时通过“{name}”唤醒',
  "it {refusal}, and needs the user's approval. Start the watch again to ask":
    '它{refusal}，需要用户批准。请重新启动监视来发起请求',
  'It belongs to the home that this one was copied from.': '它属于被复制的那个原数据文件夹。',
  'it is not a regular file': '它不是普通文件',
  "it is one of Mio's databases": '它是 Mio 的数据库之一',
  "Its file's lines are not shown: the watch is not yours, and the file needs the user's approval.":
    '不显示文件的内容：这个监视不是你的，读取该文件需要用户批准。',
  'its folder {cwd} is gone': '它的文件夹 {cwd} 已不存在',
  'its id is not one that a host would give': '它的 ID 不像是宿主给出的',
  'Its session ended.': '它所属的会话已结束。',
  'Its spec file is gone. Close the watch and start it again.': '它的定义文件已丢失。请关闭这个监视后重新创建。',
  'its transcript is gone': '它的对话记录已不存在',
  'its transcript names no folder': '它的对话记录中没有文件夹',
  'Its work was handed off.': '它的工作已交接。',
  'may hold credentials': '可能含有凭据',
  'Mio cannot start {host}': 'Mio 无法启动 {host}',
  'Mio cannot tell which session is calling. "mio doctor" checks its hooks.':
    'Mio 无法判断是哪个会话在调用。运行“mio doctor”可检查它的钩子。',
  'Mio has seen no session in {name}, so there is nothing to hand off.':
    'Mio 在 {name} 中还没见过会话，没有可交接的内容。',
  'Mio is paused, so it wakes nobody.': 'Mio 已暂停，不会唤醒任何会话。',
  'Mio knows no session "{id}". "mio board" lists the live ones.':
    'Mio 不知道会话“{id}”。运行“mio board”可列出进行中的会话。',
  'Mio\'s hooks do not run in this {host} session. "mio doctor" says why.':
    'Mio 的钩子没有在这个 {host} 会话中运行。运行“mio doctor”可查看原因。',
  'No {host} session is open. Start one, send it a prompt, and try again.':
    '没有打开的 {host} 会话。请启动一个并发送一条提示，然后重试。',
  'No agent session is live in this project.': '此项目中没有进行中的智能体会话。',
  "No folder of session {id}'s project is on this machine.": '会话 {id} 所属的项目在本机没有文件夹。',
  'Not healthy: {members}.': '状态异常：{members}。',
  'Nothing has been written for {span}.': '已有 {span}没有写入任何内容。',
  'Nothing in this {label} session took the wake. Send it a prompt, or restart it, and try again.':
    '这个 {label} 会话没有接收唤醒。请给它发送一条提示或重启它，然后重试。',
  'Only new lines count, unless it is watched from the start. Already there: {line}':
    '只有新增的行才算数，除非从头开始监视。文件中已有：{line}',
  'repeats without progress': '的输出在重复，没有进展',
  'Run "mio handoff {id} --to {host}", then open the project in it.':
    '请运行“mio handoff {id} --to {host}”，再在其中打开项目。',
  'Say what to change.': '请说明要修改什么。',
  'seems to wait for input': '似乎在等待输入',
  'Session {id} has ended.': '会话 {id} 已结束。',
  'Session {sessionId} cannot be resumed: {obstacle}. {instead}': '无法继续会话 {sessionId}：{obstacle}。{instead}',
  'Session {sessionId} is {state}. Try again when it is idle.':
    '会话 {sessionId} 的状态是“{state}”。请等它空闲后重试。',
  'Session {toSessionId} has already taken {id}.': '会话 {toSessionId} 已接手 {id}。',
  'Several sessions fit. Name one of: {choices|, }.': '有多个会话符合，请指定其中之一：{choices|、}。',
  'stopped with an error after {minutes} min': '运行 {minutes} 分钟后出错停止',
  'The "{command}" command was not found. Run "mio install {host}" in a terminal where it works.':
    '找不到“{command}”命令。请在能运行它的终端中运行“mio install {host}”。',
  'The {which} pattern takes too long on this output. Nothing is judged until you update it.':
    '“{which}”模式匹配这段输出时耗时过长。在你修改它之前不会作任何判定。',
  'The check cannot run (exit code {exitCode}): {line}': '检查无法运行（退出码 {exitCode}）：{line}',
  'The check could not start: {reason}': '检查无法启动：{reason}',
  'The check took over {seconds} s and was ended.': '检查超过 {seconds} 秒，已被结束。',
  'The check was ended by {signal}.': '检查被 {signal} 终止。',
  "The check's folder {cwd} has gone.": '检查所在的文件夹 {cwd} 已不存在。',
  "The check's output has not changed for {span}.": '检查的输出已有 {span}没有变化。',
  'the deadline has passed without a verdict.': '已过截止时间，仍没有结论。',
  'the deadline has passed.': '已过截止时间。',
  'The file cannot be read: {reason}.': '无法读取文件：{reason}。',
  'The file has gone.': '文件已不存在。',
  'The file is not there yet.': '文件还不存在。',
  'The goal is {outcome}. {reason}': '目标状态：{outcome}。{reason}',
  "The goal's check is not on this machine. Stop the goal and start it again.":
    '该目标的检查不在本机上。请停止目标后重新开始。',
  'The loop is paused. {reason}': '循环已暂停。{reason}',
  'The page that asked was closed.': '发出请求的页面已关闭。',
  'The requestId "{requestId}" was already used for a different request.': 'requestId“{requestId}”已用于另一个请求。',
  'The same error was fixed before ({fixId}): {fix}': '同样的错误以前修复过（{fixId}）：{fix}',
  'The wake was cut short before it reached the session.': '唤醒在送达会话之前中断了。',
  'The session did not answer a wake.': '会话没有响应唤醒。',
  'The turn ended with a provider or quota error.': '这一轮因服务商或配额错误而结束。',
  'The user approved this after whoever asked had stopped waiting, so nothing has happened yet. Tell them to ask again, within ten minutes of the first time.':
    '用户批准时请求方已不再等待，因此尚未执行。请让它在首次请求后的十分钟内再次请求。',
  'The user approved this too late, and it was not asked for again, so nothing happened.':
    '用户批准得太晚，之后也没有再次请求，因此没有执行。',
  'The user approved this, and it went ahead when it was asked for again.': '用户已批准，再次请求时已执行。',
  'The user interrupted the turn.': '用户中断了这一轮。',
  'The wake was sent, but {label} gave no sign of it. The session may have been closed.':
    '唤醒已发出，但 {label} 没有任何反应。会话可能已关闭。',
  'the watch expired without a verdict.': '监视已过期，没有结论。',
  'There are already {limit} watches. Close some first.': '已有 {limit} 个监视，请先关闭一些。',
  'There is no {kind} "{reference}". "mio {command} list" shows them.':
    '没有{kind}“{reference}”。运行“mio {command} list”可列出全部。',
  'There is no episode of "{reference}". "mio episodes" lists them.':
    '没有“{reference}”的待处理事项。运行“mio episodes”可列出所有事项。',
  'There is no job or watch "{reference}". See "mio ps" and "mio watch list".':
    '没有任务或监视“{reference}”。请查看“mio ps”和“mio watch list”。',
  'There is no live session "{id}".': '没有进行中的会话“{id}”。',
  'There is no session {reference}. "mio sessions --all" lists them.':
    '没有会话 {reference}。运行“mio sessions --all”可列出所有会话。',
  'There is no watch "{reference}". "mio watch list --all" lists them.':
    '没有监视“{reference}”。运行“mio watch list --all”可列出所有监视。',
  'This {host} run is not interactive, so it cannot have a {kind}.':
    '这次 {host} 运行不是交互式的，因此不能设置{kind}。',
  'This session has no goal.': '此会话没有目标。',
  'This session is already pursuing {id}. It can have one goal at a time.':
    '此会话已在追求目标 {id}，一次只能有一个目标。',
  'Watch {id} {state}. Start a new one.': '监视 {id} {state}，请新建一个。',
  'Watch {id} changed meanwhile. Inspect it and decide again.': '监视 {id} 在此期间发生了变化。请查看后再决定。',
  'Watch {id} is at control revision {revision}, not {expected}. Inspect it and decide again.':
    '监视 {id} 的控制版本是 {revision}，而不是 {expected}。请查看后再决定。',
  "Watch {id} is not yours, and its file needs the user's approval. Start your own.":
    '监视 {id} 不是你的，它的文件需要用户批准才能读取。请自己新建一个。',
  'Watch {id} is paused. Resume it first.': '监视 {id} 已暂停，请先让它继续。',
  'Whoever asked has stopped waiting. If you approve, nothing happens until they ask again.':
    '请求方已不再等待。即使批准，也要等它再次请求才会执行。',
} as const;

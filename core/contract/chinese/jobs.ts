export const jobs = {
  '"{reference}" fits several jobs. Use one of: {ids|, }.': '“{reference}”匹配多个任务，请使用其中之一：{ids|、}。',
  '"after" forms a cycle: {cycle| -> }.': '“after”形成了循环：{cycle| -> }。',
  '{cwd} is not a folder.': '{cwd} 不是文件夹。',
  '{file} has no process "{name}". It has: {names|, }.': '{file} 中没有进程“{name}”，现有的是：{names|、}。',
  '{file} is not executable. Run "chmod +x" on it, or name its interpreter.':
    '{file} 不可执行。请对它运行“chmod +x”，或指定它的解释器。',
  '{file} names more than {limit} processes.': '{file} 中的进程超过 {limit} 个。',
  '{file} names no process.': '{file} 中没有任何进程。',
  '{file}, line {line}: {problem}': '{file} 第 {line} 行：{problem}',
  '{file}: {reason}': '{file}：{reason}',
  '{folder} is not a folder.': '{folder} 不是文件夹。',
  '{limit} jobs are running already. Stop some first.': '已有 {limit} 个任务在运行，请先停止一些。',
  "{mostQuestions} requests already wait for the user's approval.": '已有 {mostQuestions} 个请求在等待用户批准。',
  '{name} cannot start. {holder} Stop that, or use another port.':
    '{name} 无法启动。{holder}请停止占用者，或换一个端口。',
  '{name} comes after "{after}", which is not one of: {names|, }.':
    '{name} 要排在“{after}”之后，但后者不在这些进程中：{names|、}。',
  '{name} has "port", which sets PORT.': '{name} 已有“port”，它会设置 PORT。',
  '{name} has no terminal. Use "mio logs -f" and "mio send", or run it with --tty.':
    '{name} 没有终端。请使用“mio logs -f”和“mio send”，或加上 --tty 运行。',
  '{name} is a task, so it cannot always restart.': '{name} 是一次性任务，不能设为总是重启。',
  '{name} is already being restarted.': '{name} 已在重启中。',
  '{name} is already on line {line}.': '{name} 已在第 {line} 行出现过。',
  '{name} is already running as {id}.': '{name} 已作为 {id} 在运行。',
  '{name} is already running outside this stack, as {id}. Stop that first.':
    '{name} 已作为 {id} 在此服务栈之外运行，请先停止它。',
  '{name} is not running.': '{name} 没有在运行。',
  '{name} is still running. Stop it first.': '{name} 仍在运行，请先停止它。',
  '{name} takes no input from Mio. Run it with a terminal (tty) instead.':
    '{name} 不接受来自 Mio 的输入。请改为在终端中运行它。',
  '{name}.health needs a port or a url.': '{name}.health 需要 port 或 url。',
  '{path} is larger than {limit} KB.': '{path} 超过 {limit} KB。',
  '{path} sets more than {limit} variables.': '{path} 设置的变量超过 {limit} 个。',
  '{subject} {problem}.': '{subject} {problem}。',
  '{unset} is not set. Set it, or write {example}.': '{unset} 未设置。请设置它，或写成 {example}。',
  'A job named "{name}" ({id}) is running another command in this folder. Stop it, or choose another name.':
    '名为“{name}”的任务（{id}）正在此文件夹中运行另一条命令。请停止它，或换一个名称。',
  'A job or check that reads it, such as "tail -F", goes through the rules for commands instead.':
    '用任务或检查来读取它（如“tail -F”）则改按命令规则处理。',
  'a name has up to 60 letters, digits, "_", "-", "." and ":".':
    '名称最多 60 个字符，只能包含字母、数字、“_”“-”“.”和“:”。',
  "A stack is marked to start at login only in Mio's window or at a terminal.":
    '只能在 Mio 的窗口或终端中把服务栈设为登录时启动。',
  'cmd.exe would run only its first line. Join the lines with &&.': 'cmd.exe 只会运行第一行。请用 && 连接各行。',
  "Commands are approved only in Mio's window or at a terminal.": '只能在 Mio 的窗口或终端中批准命令。',
  'expected "name: command".': '应为“NAME: COMMAND”的形式。',
  'from {cwd}': '从 {cwd} 出发',
  'give a full path.': '请填写完整路径。',
  'Give either argv (a program and its arguments) or command (for a shell).':
    '请在 argv（程序及其参数）和 command（交给 shell 运行）中选一个。',
  'has no key "{key}". It takes: {known|, }': '没有“{key}”这个键，可用的有：{known|、}',
  'is no name for a variable': '不能用作变量名',
  'It would run outside the sandbox that it was typed in. {why}': '它会在输入它的沙箱之外运行。{why}',
  "Mio's runtime stopped before the user answered.": '用户还没答复，Mio 的运行时就停止了。',
  'must be 0': '必须是 0',
  'must be a list of names': '必须是名称列表',
  'must be a number or "auto"': '必须是数字或“auto”',
  'must be seconds, or a span such as 90s or 2m': '必须是秒数，或 90s、2m 这样的时长',
  'must be text': '必须是文本',
  'must be true or false': '必须是“true”或“false”',
  'must list processes by name': '必须按名称列出进程',
  'No port is free from {preferred} on.': '从 {preferred} 起没有空闲的端口。',
  'on the PATH': '在 PATH 中',
  'only a job started over MCP has a session to end with.': '只有通过 MCP 启动的任务才能随会话结束。',
  'Only a person at a terminal can join a job. Use "mio logs" and "mio send" instead.':
    '只有在终端前的用户才能接入任务。请改用“mio logs”和“mio send”。',
  'Only the CLI spawns its own jobs.': '只有命令行才会自行启动任务进程。',
  'refers to {name}, which is not set': '引用了未设置的 {name}',
  'Restarted after a failure.': '失败后自动重启。',
  'Started by the user.': '由用户启动。',
  'takes keys: {known|, }': '应包含这些键：{known|、}',
  'takes NAME: value pairs': '应为“NAME: value”形式的键值对',
  'That request is already {decision}.': '该请求已{decision}。',
  'That stack is still running. Stop it first.': '该服务栈仍在运行，请先停止它。',
  'The approval to start {name} has been used or has lapsed. Start the stack again.':
    '启动 {name} 的批准已被使用或已失效。请重新启动服务栈。',
  'The approval was for one run, which another call has taken.': '这次批准只对一次运行有效，已被另一个调用用掉。',
  'The command "{program}" was not found {where}.': '{where}找不到命令“{program}”。',
  'The command could not be started: {reason}': '命令无法启动：{reason}',
  "The command matches the user's deny pattern /{pattern}/.": '这条命令符合用户的禁止规则 /{pattern}/。',
  'The command of {id} held a secret and is no longer kept. Start it anew.':
    '{id} 的命令含有密钥，已不再保留。请重新新建任务。',
  'The deny pattern /{pattern}/ took too long on this command.': '禁止规则 /{pattern}/ 匹配这条命令时耗时过长。',
  'the file': '该文件',
  'The job is not reading its input. It took {done} of {count} bytes.':
    '该任务没有在读取输入，{count} 字节中只接收了 {done} 字节。',
  'The job is still running: Mio\'s runtime is in a container or sandbox, and cannot reach it. Stop it from where it was started, after "mio runtime stop".':
    '任务仍在运行：Mio 的运行时在容器或沙箱中，无法触及它。请先运行“mio runtime stop”，再在启动它的地方停止它。',
  'The job no longer takes input.': '该任务已不再接受输入。',
  'The stack of {file} has not been started.': '{file} 的服务栈尚未启动。',
  'The user {decided} this {thing}.': '用户已{decided}此{thing}。',
  'The user could not be shown the whole command: a part that looks like a secret holds shell syntax. Pass the secret in a file or a variable.':
    '无法向用户显示完整的命令：其中疑似密钥的部分含有 shell 语法。请通过文件或变量传递密钥。',
  'The user did not answer in time.': '用户没有及时答复。',
  'The user has not yet approved this command. Send it again to keep waiting.':
    '用户尚未批准这条命令。再发送一次可继续等待。',
  'The user has not yet approved this. Send it again to keep waiting.': '用户尚未批准。再发送一次可继续等待。',
  'The user has turned off running commands through Mio (the "commands" setting).':
    '用户已关闭通过 Mio 运行命令（见“命令”设置）。',
  'There is no job "{reference}". "mio ps --all" lists them.':
    '没有任务“{reference}”。运行“mio ps --all”可列出所有任务。',
  'There is no mio.yaml or Procfile in {start} or above it.': '{start} 及其上级文件夹中都没有 mio.yaml 或 Procfile。',
  'There is no request "{id}". "mio approvals" lists them.': '没有请求“{id}”。运行“mio approvals”可列出所有请求。',
  'There is no stack "{id}". "mio stacks --all" lists them.':
    '没有服务栈“{id}”。运行“mio stacks --all”可列出所有服务栈。',
  'This build of Mio has no terminals for {platform}-{arch}.': '此版本的 Mio 不支持 {platform}-{arch} 上的终端。',
  'This needs the user\'s approval, and nobody can give it now: Mio\'s app is closed and no terminal runs "mio approvals --watch".':
    '这需要用户批准，但现在没有人能批准：Mio 应用已关闭，也没有终端在运行“mio approvals --watch”。',
  'This stack has started no process "{unknown}".': '此服务栈没有启动过进程“{unknown}”。',
  'To run a whole command line, pass it as a shell command.': '要运行整条命令行，请把它作为 shell 命令传入。',
  'What it is to run is no longer kept. Mark it again with "mio stacks login on".':
    '它要运行的内容已不再保留。请用“mio stacks login on”重新标记。',
  'With {name} filled in, a value has over {limit} characters.': '代入 {name} 后，有一个值超过了 {limit} 个字符。',
} as const;

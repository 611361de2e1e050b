export const manage = {
  '"{command}" failed ({problem}).\n{detail}': '“{command}”运行失败（{problem}）。\n{detail}',
  '"{name}" is {found}, but must be {expected}.': '“{name}”的值是 {found}，但必须是{expected}。',
  '"{source}" is neither a tarball nor a git URL. Mio is never installed by a registry name.':
    '“{source}”既不是 tar 包，也不是 git 地址。Mio 从不按软件源中的包名安装。',
  '"{word}" is not a host. Run "mio agents" to list them.': '“{word}”不是宿主。运行“mio agents”可列出所有宿主。',
  '"project" or "global"': '“project”或“global”',
  '{path} holds a block written by mio-agent-runtime, which agents still read.':
    '{path} 中有 mio-agent-runtime 写入的区块，智能体仍会读到它。',
  '{path} holds records of mio-agent-runtime that have not been imported.':
    '{path} 中有尚未导入的 mio-agent-runtime 记录。',
  '{spec} holds Mio {version}, which is older than {current} and may not open your data.':
    '{spec} 中是 Mio {version}，比 {current} 旧，可能打不开你的数据。',
  '{spec} holds the package "{name}", not Mio.': '{spec} 中是软件包“{name}”，不是 Mio。',
  '{stray} is not in {setting}. Exclude it first.': '{stray} 不在 {setting} 中，请先排除它。',
  'A blank pattern would refuse nearly every command.': '空白模式几乎会拒绝所有命令。',
  'A different record has this id, at {place}.': '{place} 处的另一条记录使用了同一个 ID。',
  'a list of words': '词的列表',
  'a time such as 2026-03-01T09:30:00Z': '形如 2026-03-01T09:30:00Z 的时间',
  'a whole number': '整数',
  'cancelled or timed out': '已取消或超时',
  'Give both the legacy and the modular value, or neither to compare the two stores.':
    '请同时提供旧版和模块化两个值；都不提供则比较两个存储。',
  'Have your own service manager run "mio runtime keep" instead.': '请改用你自己的服务管理器运行“mio runtime keep”。',
  'historyDays takes no names.': 'historyDays 不接受名称。',
  'Imported {path}.': '已导入 {path}。',
  'Install the new app over this one. It takes over jobs and hosts at its first start.':
    '请用新版应用覆盖安装。它首次启动时会接管任务和宿主。',
  "Limits on commands can be lifted only in Mio's window or at a terminal.":
    '只能在 Mio 的窗口或终端中放宽对命令的限制。',
  'Mio does not know where it was installed from. Name a tarball or a git URL.':
    'Mio 不知道自己是从哪里安装的。请指定 tar 包或 git 地址。',
  'Not all of {folder} was imported. {file}:{line}: {message} "mio import" lists every such line.':
    '{folder} 没有全部导入。{file}:{line}：{message}运行“mio import”可列出所有这样的行。',
  'Record {at} of the {side} records has no id.': '“{side}”记录中的第 {at} 条没有 ID。',
  'Removed the old block from {path}.': '已从 {path} 中移除旧区块。',
  'Stopped the old observer named in {path}.': '已停止 {path} 中记录的旧观察进程。',
  text: '文本',
  'The file cannot be read ({reason}).': '无法读取该文件（{reason}）。',
  'The file is not a JSON object. Digests will start from the beginning.': '该文件不是 JSON 对象。摘要将从头开始。',
  'The folder has no files of mio-agent-runtime.': '该文件夹中没有 mio-agent-runtime 的文件。',
  'The observer of mio-agent-runtime is still running (pid {pid}) and writing into repositories.':
    'mio-agent-runtime 的观察进程仍在运行（PID {pid}），并在向仓库写入内容。',
  'The old observer (pid {pid}) did not stop.': '旧的观察进程（PID {pid}）没有停止。',
  'The record has no "{name}".': '该记录没有“{name}”。',
  'The record is nested too deeply.': '该记录嵌套过深。',
  'The service could not be set up ({reason}). {otherwise}': '无法设置服务（{reason}）。{otherwise}',
  'there is no {program}': '没有 {program}',
  'There is no file {file}. Name the new tarball or a git URL.': '没有文件 {file}。请指定新的 tar 包或 git 地址。',
  'This is a checkout. Upgrade it with "git pull", then "npm start".':
    '这是源码副本。请先运行“git pull”，再运行“npm start”来升级。',
  'This needs systemd or launchd. Here, turn on "Launch at login" in the app.':
    '这需要 systemd 或 launchd。在本机上，请在应用中开启“登录时启动”。',
  'true or false': '“true”或“false”',
} as const;

export const agents = {
  '"{field}" {problem}': '“{field}”{problem}',
  '"mio wake test {host}" tries it.': '运行“mio wake test {host}”可以测试。',
  '"mio" is not on the PATH.': 'PATH 中没有“mio”命令。',
  '"mio" runs {found}.': '“mio”命令指向 {found}。',
  '{command} fails. {problem}': '{command} 无法正常运行。{problem}',
  '{detail} It has read {embedded} of {records|# record|# records}.':
    '{detail}它已读取 {records|#} 条记录中的 {embedded} 条。',
  '{field} "{name}"': '{field}“{name}”',
  "{file} has an outdated form of Mio's {name}.": '{file} 中 Mio 的配置（{name}）已过时。',
  "{file} lacks Mio's {name}.": '{file} 中缺少 Mio 的配置（{name}）。',
  '{host} needs repair. {fault}': '{host} 需要修复。{fault}',
  '{label} cannot be run without its tools. Tell it to follow "mio learn next" instead.':
    '{label} 无法在禁用工具的情况下运行。请改为让它按“mio learn next”的说明去做。',
  '{label} failed: {said}': '{label} 运行失败：{said}',
  '{label} gave no answer within {minutes} minutes.': '{label} 在 {minutes} 分钟内没有回答。',
  '{label} has been seen using Mio.': '已见到 {label} 使用 Mio。',
  '{label} has not used Mio yet. Start a new session.': '{label} 还没有使用过 Mio。请新开一个会话。',
  '{label} printed more than {limit} MB.': '{label} 的输出超过 {limit} MB。',
  '{label} was not found on this machine.': '在本机没有找到 {label}。',
  '{label} was not found on this machine. It will use Mio once you install it.':
    '在本机没有找到 {label}。你安装它之后，它就会使用 Mio。',
  "{label}'s command is not on the PATH.": 'PATH 中没有 {label} 的命令。',
  "{link} exists and is not Mio's link. Remove it, then try again.": '{link} 已存在，且不是 Mio 的链接。请移除后重试。',
  '{path} has a {what} at line {line}, which the host rejects. Remove it.':
    '{path} 第 {line} 行有{what}，宿主不接受。请删掉它。',
  '{path} is damaged: {result}': '{path} 已损坏：{result}',
  '{path} is intact.': '{path} 完好。',
  '{path} keeps changing while Mio edits it. Close the host and try again.':
    'Mio 编辑 {path} 时，它一直在变化。请关闭宿主后重试。',
  '{path} starts with a byte order mark, which Gemini rejects. Remove it.':
    '{path} 以字节顺序标记（BOM）开头，Gemini 不接受。请删掉它。',
  '{path} switches Mio off with {setting|.}, which blocks its {stops}. {advice}':
    '{path} 用 {setting|.} 停用了 Mio 的{stops}。{advice}',
  "{path} switches Mio's tools off in {project} with disabledMcpServers. Enable it again under /mcp.":
    '{path} 用 disabledMcpServers 在 {project} 中停用了 Mio 的工具。请在 /mcp 中重新启用。',
  'A secret seems to be in {length|# older note|# older notes}, which agents can read.':
    '有 {length|#} 条旧笔记似乎含有密钥，智能体可以读到。',
  "Accept Mio's hooks when Hermes asks, which it does only in a terminal.":
    'Hermes 询问时请接受 Mio 的钩子，它只会在终端中询问。',
  'Add "{server}" to that list.': '请把“{server}”加入该列表。',
  'Add {folder} to your PATH.': '请把 {folder} 加入 PATH。',
  'Add Mio to that list.': '请把 Mio 加入该列表。',
  'Another server than Mio answered.': '响应的不是 Mio，而是别的服务器。',
  'Claude Code {hostVersion} would ignore all of your settings if they held Mio\'s hooks. Update it, then run "mio install claude-code".':
    '如果设置中含有 Mio 的钩子，Claude Code {hostVersion} 会忽略你的全部设置。请先更新它，再运行“mio install claude-code”。',
  'Codex warns at each start, since both hooks.json and config.toml have hooks. "mio uninstall codex" and then "mio install codex" put Mio\'s beside yours, and Codex asks you to trust them again.':
    'hooks.json 和 config.toml 中都有钩子，所以 Codex 每次启动都会警告。依次运行“mio uninstall codex”和“mio install codex”可把 Mio 的钩子与你的放在一起，之后 Codex 会请你重新信任它们。',
  "Codex will ask you to trust again the hooks that stood after Mio's, since they have moved up.":
    '排在 Mio 之后的钩子位置前移了，Codex 会请你重新信任它们。',
  Command: '命令',
  'comment or trailing comma': '注释或多余的末尾逗号',
  'Correct or delete those lines.': '请改正或删除这些行。',
  'Correct those lines, then run "mio import".': '请改正这些行，再运行“mio import”。',
  Database: '数据库',
  'Decide on the Memory page, or run "mio note secrets".': '请在“记忆”页面处理，或运行“mio note secrets”。',
  'exit code {code}': '退出码 {code}',
  'Found, and Mio is not installed in it.': '已找到，但尚未安装 Mio。',
  'Hosts run {path}.': '宿主运行的是 {path}。',
  'If it keeps happening, raise MIO_HOOK_TIMEOUT_MS. Each time is in {path}.':
    '如果反复出现，请调高 MIO_HOOK_TIMEOUT_MS。每一次都记录在 {path} 中。',
  installed: '安装',
  'is missing': '缺失',
  'is now': '已',
  'It answered with an error: {field}': '它返回了错误：{field}',
  'It could not be started ({reason}).': '它无法启动（{reason}）。',
  'It did not answer within {seconds} seconds.': '它在 {seconds} 秒内没有响应。',
  'It has been used since the install, but its hook has never run, so it gets no context unasked.':
    '安装后它被使用过，但钩子从未运行，所以它不会主动得到上下文。',
  'It is waiting for your approval.': '它在等待你批准。',
  'It no longer starts at login through {service}.': '它已不再通过 {service} 在登录时启动。',
  'It printed megabytes without answering.': '它输出了数兆字节，却没有响应。',
  'It printed something that is not MCP: {line}': '它输出了不属于 MCP 的内容：{line}',
  'It reads no more transcripts.': '它已不再读取对话记录。',
  'It would no longer start at login through {service}.': '它将不再通过 {service} 在登录时启动。',
  'It would read no more transcripts.': '它将不再读取对话记录。',
  'Its format has changed: this version of Mio does not know the {what}, so turns may be incomplete.':
    '它的格式变了：此版本的 Mio 不认识其中的{what}，对话可能不完整。',
  'Its format is not one that this version of Mio knows, so turns may be missing.':
    '此版本的 Mio 不认识它的格式，可能缺少对话。',
  'Its hook gave up {count|# time|# times} in the last day, and may have left out context. At {time}, {reason}':
    '过去一天里它的钩子中途放弃了 {count|#} 次，可能漏掉了上下文。最近一次在 {time}：{reason}',
  '{name} has over {megabytes} MB, or a record of over {values|#} values, and was skipped.':
    '{name} 超过 {megabytes} MB，或其中一条记录超过 {values|#} 个值，已跳过。',
  '{path} has over {limit} KB and is not read, so agents may be told rules that it gives already.':
    '{path} 超过 {limit} KB，不会被读取，因此智能体可能会再次收到其中已有的规则。',
  Rules: '规则',
  'Shorten that file.': '请缩短该文件。',
  'Session {id} cannot be woken now: the hook that waited for it has ended.':
    '会话 {id} 目前无法唤醒：为它等待的钩子已结束。',
  'Send it a prompt. It then hears its news, and can be woken again.':
    '请给它发一条提示。它随后会收到消息，并可再次被唤醒。',
  'Its hook has been seen to run.': '它的钩子已运行过。',
  'Its hook has not been seen to run yet.': '还没见到它的钩子运行。',
  'Its transcripts are not read until you ask for it.': '在你要求之前，不会读取它的对话记录。',
  'Its transcripts are not read, as you chose.': '按你的选择，不读取它的对话记录。',
  'Last confirmed at {confirmedAt}.': '上次确认于 {confirmedAt}。',
  Launcher: '启动器',
  'MCP entry': 'MCP 条目',
  'Mio {tense} {state} in {label}, in place of mio-agent-runtime.':
    '{tense}在 {label} 中{state} Mio，取代 mio-agent-runtime。',
  'Mio {tense} {state} in {label}.': '{tense}在 {label} 中{state} Mio。',
  'Mio {tense} removed from {hosts|, }.': '{tense}从 {hosts|、} 中移除 Mio。',
  'Mio can be installed in {label}.': '可以把 Mio 安装到 {label}。',
  'Mio is already installed in {label}.': '{label} 中已经安装了 Mio。',
  'Mio is not installed in {host}. Run "mio install {name}".': 'Mio 尚未安装到 {host}。请运行“mio install {name}”。',
  'Mio is not installed in {label}.': '{label} 中没有安装 Mio。',
  'Mio is not installed in any host.': '没有任何宿主安装了 Mio。',
  'Mio is paused: it captures and injects nothing.': 'Mio 已暂停：不记录，也不提供任何上下文。',
  'Mio leaves {count|# job|# jobs} running: "mio stop all --all" ends them.':
    '仍有 {count|#} 个任务在运行，可用“mio stop all --all”结束它们。',
  'Mio leaves such settings alone, so a repair does not change this.':
    'Mio 不会改动这类设置，所以修复解决不了这个问题。',
  'Mio still learns from its transcripts, until you switch that off on the Hosts page or in excludedHosts.':
    'Mio 仍会从它的对话记录中学习，直到你在“宿主”页面或 excludedHosts 中关闭。',
  'Mio waits for your choice of what to read, and reads nothing.': 'Mio 在等你选择要读取的内容，目前什么也不读取。',
  Model: '模型',
  'Move Mio to the Applications folder and start it from there, then install.':
    '请先把 Mio 移到“应用程序”文件夹并从那里启动，再安装。',
  'must be a list': '必须是列表',
  'must be a name': '必须是名称',
  'must be a time such as 2026-05-01T09:30:00Z, or epoch seconds or milliseconds':
    '必须是 2026-05-01T09:30:00Z 这样的时间，或以秒、毫秒计的 Unix 时间戳',
  'must be an absolute path': '必须是绝对路径',
  'must be success, failure or aborted': '必须是“success”“failure”或“aborted”',
  'must be text or a number': '必须是文本或数字',
  'must have "command", perhaps with a whole "exitCode" and "output", or "edit"':
    '必须含有“command”（可带整数“exitCode”和“output”）或“edit”',
  'New turns are not being read.': '新的对话没有被读取。',
  'No host needed a change.': '没有宿主需要改动。',
  'Nothing was changed in {host}.': '{host} 中没有任何改动。',
  'Observation did not start ({reason}). Run "mio doctor".': '观察未能开始（{reason}）。请运行“mio doctor”。',
  Observer: '观察器',
  'Observing is off, so its transcripts are not read. "mio observe --start" switches it on.':
    '观察已关闭，不会读取它的对话记录。运行“mio observe --start”可开启。',
  'One of its files is incomplete or not valid JSON, so a turn may be incomplete.':
    '它有一个文件不完整或不是有效的 JSON，某轮对话可能不完整。',
  'Other agents': '其他智能体',
  plugin: '插件',
  'Quit WorkBuddy fully and start it again.': '请完全退出 WorkBuddy 后重新启动。',
  'Reload the VS Code window, and trust the server "mio" when it asks.':
    '请重新加载 VS Code 窗口，并在它询问时信任“mio”服务器。',
  'Remove that cause and try again.': '请排除这个原因后重试。',
  'Remove that cause, then run "mio doctor" again.': '请排除这个原因，再运行一次“mio doctor”。',
  'Remove that setting.': '请删除该设置。',
  Repair: '修复',
  'Restart Copilot CLI. It asks before it uses a Mio tool.': '请重启 Copilot CLI。它使用 Mio 的工具前会先询问。',
  'Restart Cursor. Its command line asks once in each workspace whether to use Mio.':
    '请重启 Cursor。它的命令行在每个工作区会询问一次是否使用 Mio。',
  'Restart Gemini CLI. It uses Mio only in folders that you have trusted.':
    '请重启 Gemini CLI。它只在你信任的文件夹中使用 Mio。',
  'Restart Hermes.': '请重启 Hermes。',
  'Restart Kilo Code.': '请重启 Kilo Code。',
  'Restart Kimi Code.': '请重启 Kimi Code。',
  'Restart OpenCode. With 2.x, also run "opencode service stop".':
    '请重启 OpenCode。如果是 2.x 版，还要运行“opencode service stop”。',
  'Restart pi, or type /reload in it.': '请重启 pi，或在其中输入 /reload。',
  'Restart Qwen Code.': '请重启 Qwen Code。',
  'Run "mio doctor --clean-up".': '请运行“mio doctor --clean-up”。',
  'Run "mio doctor --repair".': '请运行“mio doctor --repair”。',
  'Run "mio install {host} --write-back" to give it recent turns through each project\'s rules file.':
    '运行“mio install {host} --write-back”，可通过各项目的规则文件把最近的对话提供给它。',
  'Run "mio install {host}".': '请运行“mio install {host}”。',
  'Run "mio model install".': '请运行“mio model install”。',
  'Run "mio observe --start" to read every host, or "mio install HOST" for one.':
    '运行“mio observe --start”可读取所有宿主，运行“mio install HOST”则只读取一个。',
  'Run "mio observe --start".': '请运行“mio observe --start”。',
  'Run "mio restore" to go back to the last backup. The damaged file is kept.':
    '运行“mio restore”可恢复到最近的备份，损坏的文件会被保留。',
  'Run "mio resume".': '请运行“mio resume”。',
  'Run "mio runtime start" with the newer copy, and remove the older.':
    '请用较新的版本运行“mio runtime start”，并移除旧版本。',
  'Run "mio runtime stop", then "mio runtime start".': '请先运行“mio runtime stop”，再运行“mio runtime start”。',
  'Running (pid {pid}).': '运行中（PID {pid}）。',
  'Sessions of {label} that are open keep it until they end.': '已打开的 {label} 会话在结束前仍会保留它。',
  'Several sessions start with "{start}", such as {id} and {other}.':
    '有多个会话以“{start}”开头，例如 {id} 和 {other}。',
  'Start a new Claude Code session.': '请新开一个 Claude Code 会话。',
  'Start a new Cline session.': '请新开一个 Cline 会话。',
  'Start a new Codex session.': '请新开一个 Codex 会话。',
  'Still in use, and safe to delete later: {kept|, }.': '以下内容仍在使用中，稍后可以放心删除：{kept|、}。',
  'Take Mio off that list.': '请把 Mio 从该列表中去掉。',
  "That is your organisation's policy: ask its administrator to allow Mio.":
    '这是你所在组织的策略，请联系管理员允许 Mio。',
  'The host runs Mio {version}, and this is {current}.': '宿主运行的是 Mio {version}，而当前版本是 {current}。',
  'The launcher {path} is missing.': '启动器 {path} 不见了。',
  'The launcher {path} leads to a Mio that is gone.': '启动器 {path} 指向的 Mio 已不存在。',
  'The launcher is written anew.': '已重新写入启动器。',
  'The MCP server answers with {tools|# tool|# tools}.': 'MCP 服务器响应正常，提供 {tools|#} 个工具。',
  'The old entry kept its records in {folder}. Run "mio import" with that folder to bring them over.':
    '旧条目的记录保存在 {folder}。对该文件夹运行“mio import”可把它们导入。',
  'The runtime is Mio {version}, and this is {current}.': '运行时是 Mio {version}，而当前版本是 {current}。',
  'There is no session {id}. "mio sessions --all" lists them.':
    '没有会话 {id}。运行“mio sessions --all”可列出所有会话。',
  'To use it in a terminal, run "mio path --add".': '要在终端中使用它，请运行“mio path --add”。',
  'trailing comma': '多余的末尾逗号',
  'Trust Mio\'s hooks when Codex shows "Hooks need review" at its start, then send a prompt.':
    'Codex 启动时显示“Hooks need review”后，请信任 Mio 的钩子，再发送一条提示。',
  'up to date': '更新',
  'Updated {hosts|, }.': '已更新 {hosts|、}。',
  'Upgrade Mio, then run "mio observe --rescan".': '请升级 Mio，再运行“mio observe --rescan”。',
  'Upgrade or remove the older copy. Hosts run the newest that has been started.':
    '请升级或移除旧版本。宿主会运行启动过的最新版本。',
  'VS Code loads no hooks from outside your home folder, so in {folder} Mio has only its tools.':
    'VS Code 不加载主目录之外的钩子，所以在 {folder} 中只能使用 Mio 的工具。',
  'WorkBuddy is waiting for Trust: open Connectors > custom connectors and trust "mio".':
    'WorkBuddy 在等待你信任 Mio：请打开“连接器 > 自定义连接器”，信任“mio”。',
  'would be': '将',
  'Write-back is on.': '回写已开启。',
  "Your {name} script in {path} has the name that Mio's needs. Move it to Documents/Cline/Hooks, and install again.":
    '你在 {path} 中的 {name} 脚本与 Mio 需要的脚本同名。请把它移到 Documents/Cline/Hooks，然后重新安装。',
  'Your data stays in {home}. Delete that folder to erase it.': '你的数据保留在 {home}。删除该文件夹即可清除。',
} as const;

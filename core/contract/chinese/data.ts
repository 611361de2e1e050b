export const data = {
  '"-" is standard input. Pipe the file in, or name it.': '“-”表示标准输入。请用管道传入文件，或指定文件名。',
  '"-" is standard output. Redirect it, or name a file.': '“-”表示标准输出。请将它重定向，或指定一个文件。',
  '"{given}" is a standard stream, which only the command line has. Name a file.':
    '“{given}”是标准流，只有命令行才能使用。请指定一个文件。',
  '"{reference}" could be any of {found|, }.': '“{reference}”可能是以下任意一个：{found|、}。',
  '"{reference}" is no note, turn, session or project. {advice}': '“{reference}”不是笔记、对话、会话或项目。{advice}',
  '{folder} holds other things. Name a new or empty folder, or a bare repository.':
    '{folder} 中已有其他内容。请指定新的或空的文件夹，或一个裸仓库。',
  '{id} is archived. Restore it first.': '{id} 已归档，请先恢复。',
  "{id} is the repository's already. To change it, edit {file}.": '{id} 已属于仓库。要修改它，请编辑 {file}。',
  '{id} was superseded by {supersededBy}.': '{id} 已被 {supersededBy} 取代。',
  '{link} is a link, so Mio does not write there.': '{link} 是链接，Mio 不会写入。',
  '{name} is damaged: {verdict}': '{name} 已损坏：{verdict}',
  '{name} is damaged. {problem}': '{name} 已损坏。{problem}',
  '{name} is not a backup that Mio can read ({reason}).': '{name} 不是 Mio 能读取的备份（{reason}）。',
  '{name} is not an export of Mio.': '{name} 不是 Mio 的导出文件。',
  '{name} was exported by a newer Mio. Upgrade Mio to import it.':
    '{name} 由更新版本的 Mio 导出。请升级 Mio 后再导入。',
  '{notesFolder} takes at most {limit} notes.': '{notesFolder} 最多容纳 {limit} 条笔记。',
  "{path} exists. Choose a new file's name.": '{path} 已存在，请换一个文件名。',
  '{path} exists. Choose another name, or overwrite it.': '{path} 已存在。请换一个名称，或选择覆盖。',
  '{path} is a device or a pipe. Name a file, or "-" for standard output.':
    '{path} 是设备或管道。请指定一个文件，或用“-”表示标准输出。',
  '{path} is a folder. Name a file.': '{path} 是文件夹，请指定一个文件。',
  '{path} is a link or a folder, so Mio does not write to it.': '{path} 是链接或文件夹，Mio 不会写入。',
  '{path} is damaged. Run "mio sync init" again.': '{path} 已损坏。请重新运行“mio sync init”。',
  "{path} is one of Mio's own files.": '{path} 是 Mio 自己的文件。',
  '{path} is over 32 MB. Split it.': '{path} 超过 32 MB，请拆分。',
  '{path} was changed since {id} was shared. Edit it there, or overwrite it.':
    '共享 {id} 之后，{path} 被改动过。请直接编辑该文件，或选择覆盖。',
  '{remote} {trouble}. Nothing here is lost. Git said: {said}':
    '{remote} {trouble}。本机的内容没有丢失。Git 的输出：{said}',
  '{table} has no field "{unknown}".': '{table} 没有字段“{unknown}”。',
  'A newer Mio has written to the remote. Upgrade Mio here; your changes wait until then.':
    '更新版本的 Mio 写入过远程位置。请升级本机的 Mio，你的改动会保留到那时。',
  'A passphrase needs at least {limit} characters.': '口令至少需要 {limit} 个字符。',
  'A secret seems to be in {length|# older note|# older notes}. Decide on the Memory page, or run "mio note secrets".':
    '有 {length|#} 条旧笔记似乎含有密钥。请在“记忆”页面处理，或运行“mio note secrets”。',
  'Another program has the database open. Close your agents, then run "mio restore" again.':
    '其他程序正打开着数据库。请关闭你的智能体，再运行一次“mio restore”。',
  Backup: '备份',
  'cannot be reached': '无法连接',
  'could not be read, and may be damaged': '无法读取，可能已损坏',
  'did not take the changes. It must let you force-push the branch {branch}':
    '没有接受改动。它必须允许你强制推送 {branch} 分支',
  'For mio-agent-runtime\'s data, name its folder; for a backup, use "mio restore".':
    '要导入 mio-agent-runtime 的数据，请指定它的文件夹；要恢复备份，请用“mio restore”。',
  'Forgotten, but a reader keeps the old text on disk. It goes once that has ended.':
    '已彻底删除，但仍有程序在读取数据库，旧内容暂时留在磁盘上。读取结束后就会清除。',
  'git {verb} had no answer in {seconds} s.': 'git {verb} 在 {seconds} 秒内没有响应。',
  'Give a passphrase, or say that you want none.': '请提供口令，或明确选择不使用口令。',
  'Give a whole id.': '请提供完整的 ID。',
  'It cannot be opened ({reason}).': '无法打开它（{reason}）。',
  'It is a fix, which goes with its turn: forget {turnId}.':
    '这是一条修复，会随它所属的那轮对话一起删除：请彻底删除 {turnId}。',
  'it is damaged; "mio backup --list" shows the others': '它已损坏，运行“mio backup --list”可查看其他备份',
  'it is empty': '它是空的',
  'It is larger than 64 MB.': '它超过 64 MB。',
  'Its project {id} is not in the file.': '它所属的项目 {id} 不在文件中。',
  'Line {index}: {reason}': '第 {index} 行：{reason}',
  'Line {line}: {reason}': '第 {line} 行：{reason}',
  Notes: '笔记',
  'Only the notes of a Markdown file can be given a scope.': '只有 Markdown 文件中的笔记才能指定范围。',
  "Only the user can trust a repository: in Mio's window, or at a terminal.":
    '只有用户本人才能信任仓库，须在 Mio 的窗口或终端中操作。',
  'Other machines kept pushing to the remote first. Nothing is lost; try again.':
    '其他设备总是抢先推送到远程位置。没有内容丢失，请重试。',
  'Sync is not set up. Run "mio sync init REMOTE".': '尚未设置同步。请运行“mio sync init REMOTE”。',
  'Sync needs git on PATH.': '同步需要 PATH 中有 git。',
  'That is neither a git address nor a folder.': '这既不是 git 地址，也不是文件夹。',
  'That passphrase does not open the remote. Nothing was changed.': '这个口令打不开远程位置。未作任何改动。',
  'That project has running jobs or open watches. Stop and close them first.':
    '该项目还有运行中的任务或未关闭的监视，请先停止并关闭它们。',
  'The database is damaged. Run "mio restore" in a terminal.': '数据库已损坏。请在终端中运行“mio restore”。',
  'The note has no versions.': '这条笔记没有任何版本。',
  'The project {name} has no git repository on this machine.': '项目 {name} 在本机没有 git 仓库。',
  'The remote is damaged: its branch {branch} has no readable {name}. Delete that branch there, and each machine fills it again from what it holds.':
    '远程位置已损坏：它的 {branch} 分支中没有可读的 {name}。在远程位置删除该分支后，各台设备会用自己的数据重新填充。',
  'The remote is encrypted, and needs its passphrase. Nothing was changed.': '远程位置已加密，需要口令。未作任何改动。',
  'The remote is in use without a passphrase: to join it, say that you want none.':
    '远程位置已在使用且没有口令。要加入，请明确选择不使用口令。',
  'The remote is in use without encryption. Join it without a passphrase, or delete its branch {branch} first.':
    '远程位置已在使用且未加密。请不带口令加入，或先删除它的 {branch} 分支。',
  'The remote\'s encryption is not what this machine has the key for, so nothing was synced. Run "mio sync init" again.':
    '本机的密钥与远程位置的加密不符，因此没有同步。请重新运行“mio sync init”。',
  'There is no backup in {path}. If the database is damaged, move the files {database}* elsewhere: Mio then starts a new one, and reads the transcripts again.':
    '{path} 中没有备份。如果数据库已损坏，请把 {database}* 这些文件移到别处，Mio 会新建数据库并重新读取对话记录。',
  'There is no file {restored}.': '没有文件 {restored}。',
  'There is no file or folder {path}.': '没有文件或文件夹 {path}。',
  'There is no folder {folder}.': '没有文件夹 {folder}。',
  'This note has no quoted text. Its lines must start with ">".': '这条笔记没有引用的正文。正文各行必须以“>”开头。',
  'This note has over {limit} characters.': '这条笔记超过 {limit} 个字符。',
  'This note has text outside its quotation. Start each of its lines with ">".':
    '这条笔记在引用之外还有文字。请让每一行都以“>”开头。',
  'Your memory would leave this machine unencrypted. {advice}': '你的记忆将在未加密的情况下离开本机。{advice}',
} as const;

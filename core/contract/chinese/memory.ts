export const memory = {
  '"{name}" could be {names|, }.': '“{name}”可能是 {names|、}。',
  '"{name}" is neither a commit nor a file of this project.': '“{name}”既不是此项目的提交，也不是它的文件。',
  '"{until}" is before "{since}".': '“{until}”早于“{since}”。',
  '{by} cannot supersede itself, or a note that superseded it.': '{by} 不能取代它自己，也不能取代已取代它的笔记。',
  '{file} has only {lines|# line|# lines}.': '{file} 只有 {lines|#} 行。',
  '{folder} has over {limit} notes, so none is read.': '{folder} 中的笔记超过 {limit} 条，因此一条也没有读取。',
  '{host} twice gave an answer that Mio cannot use, so this batch stays unread. {problem}':
    '{host} 两次给出的回答 Mio 都无法使用，这一批仍未读取。{problem}',
  '{id} has no project folder on this machine. Run this in the repository that should get it.':
    '{id} 在本机没有项目文件夹。请在要写入它的仓库中运行此命令。',
  '{id} has no text number {choice}.': '{id} 没有第 {choice} 个版本的内容。',
  '{id} is seen where {kept} is not. Keep a global note, or move one first.':
    '{id} 在 {kept} 不可见的地方也可见。请保留全局笔记，或先移动其中一条。',
  "{id} is the repository's. To change it, edit {file}.": '{id} 属于仓库。要修改它，请编辑 {file}。',
  '{kept} is archived or superseded. Put a current note first.':
    '{kept} 已归档或已被取代。请把一条现行的笔记放在最前面。',
  '{link} is a link, which Mio does not follow.': '{link} 是链接，Mio 不会跟随。',
  '{path} does not have the hash of {address}.': '{path} 与 {address} 的哈希值不符。',
  '{path} has no paragraph or list item to import.': '{path} 中没有可导入的段落或列表项。',
  '{path} holds more than one import takes: {notes} notes of {length} characters. Split it.':
    '{path} 超出了单次导入的上限（{notes} 条笔记，每条 {length} 个字符），请拆分。',
  '{path} is damaged. "mio model install" replaces it.': '{path} 已损坏。运行“mio model install”可替换它。',
  '{path} is not a plain file.': '{path} 不是普通文件。',
  '{path} is over 1 MB, too much for a file of notes.': '{path} 超过 1 MB，作为笔记文件过大。',
  '{platform} on {arch}': '{platform}（{arch}）',
  '{problem} ({cause})': '{problem}（{cause}）',
  'A git filter has "=" in its name.': '有一个 git 过滤器的名称中含有“=”。',
  'A value with "*" or ": " needs quotes.': '含有“*”或“: ”的值需要加引号。',
  'A written-back block is out of date and still there. {reason}': '有一个回写的区块已过时，但仍留在文件中。{reason}',
  'Could not download {address}: {reason}. Try again, name a mirror in HF_ENDPOINT, or use "mio model install --from FOLDER".':
    '无法下载 {address}：{reason}。请重试、在 HF_ENDPOINT 中指定镜像，或使用“mio model install --from FOLDER”。',
  'Further lines skipped: {count}.': '另外还跳过了 {count} 行。',
  'has front matter that is not valid YAML ({reason}). {hint}': '的文件头不是有效的 YAML（{reason}）。{hint}',
  'has no text.': '没有正文。',
  'has over {limit} characters, too many for a note.': '超过 {limit} 个字符，作为笔记过长。',
  'has something other than text under "{name}". A value with ": " needs quotes.':
    '的“{name}”下不是文本。含有“: ”的值需要加引号。',
  'has the markers of a merge conflict.': '中有合并冲突的标记。',
  'has too much under "{name}": the limit is {limit} of {length} characters.':
    '的“{name}”下内容过多：最多 {limit} 项，每项 {length} 个字符。',
  'holds over {limit} MB of structure or {values|#} values': '的结构超过 {limit} MB 或 {values|#} 个值',
  'is a folder. Only the files beside it are read.': '是文件夹。Mio 只读取与它同级的文件。',
  'is a link, which Mio does not follow.': '是链接，Mio 不会跟随。',
  'is not valid JSON': '不是有效的 JSON',
  'is over 128 KB, too much for a note.': '超过 128 KB，作为笔记过大。',
  'It could not be read ({cause}).': '无法读取它（{cause}）。',
  'it is not a valid JSON object': '它不是有效的 JSON 对象',
  'it is too large': '它太大了',
  'It must begin and end with a line of "---", and its names must start their lines':
    '文件头必须以“---”行开始和结束，各名称必须位于行首',
  'Its last record is incomplete or not valid JSON. It will be read once it is whole.':
    '它的最后一条记录不完整或不是有效的 JSON，写完整后就会被读取。',
  'Line {number} was skipped: {cause}.': '已跳过第 {number} 行：{cause}。',
  'Lines are counted from 1.': '行号从 1 开始。',
  'Mio finds by meaning too, with {name}.': 'Mio 也会按语义查找，所用模型是 {name}。',
  'Mio finds by words alone: {damaged} is damaged.': 'Mio 只按字词查找：{damaged} 已损坏。',
  'Mio finds by words alone: the model for meaning is not installed.': 'Mio 只按字词查找：语义模型尚未安装。',
  'Mio finds by words alone: this copy cannot run a model on {system}.':
    'Mio 只按字词查找：此版本无法在 {system}上运行模型。',
  'needs one word under "kind".': '的“kind”下必须是一个词。',
  'The answer holds no JSON object.': '回答中没有 JSON 对象。',
  'The answer is not valid JSON: {reason}': '回答不是有效的 JSON：{reason}',
  'the file is larger than the model': '文件比模型应有的大小更大',
  'The line at byte {start} {cause} and was skipped. The other lines were read.':
    '第 {start} 字节处的那一行{cause}，已跳过。其他行都已读取。',
  'The model is part of the app, and goes with it.': '模型是应用的一部分，会随应用一起移除。',
  'The reading process ended early.': '读取进程提前结束了。',
  'the server answered {status}': '服务器返回了 {status}',
  'The text can be changed for one note at a time.': '一次只能修改一条笔记的内容。',
  'There is no {name} in {from}. It comes from {address}.': '{from} 中没有 {name}。它可从 {address} 获得。',
  'There is no batch {batchId}. Give the id that came with it, or ask for the next batch again.':
    '没有批次 {batchId}。请提供随批次给出的 ID，或重新获取下一批。',
  'There is no note {id}.': '没有笔记 {id}。',
  'There is no note, turn, fix or session {id}.': '没有 ID 为 {id} 的笔记、对话、修复或会话。',
  'There is no proposal or learned rule {id}.': '没有 ID 为 {id} 的建议或已学到的规则。',
  'This folder could not be listed ({reason}).': '无法列出这个文件夹（{reason}）。',
  'This memory could not be read ({reason}).': '无法读取这份记忆（{reason}）。',
  "What came from {address} does not have the model's hash, and was thrown away.":
    '从 {address} 下载的内容与模型的哈希值不符，已丢弃。',
} as const;

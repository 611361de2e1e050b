export const doors = {
  '{name} is available only through: {doors|, }.': '{name} 只能通过以下方式使用：{doors|、}。',
  "{name} is not available. See Mio's runtime log.": '{name} 不可用，请查看 Mio 的运行时日志。',
  'a step failed.': '有一步出错了。',
  'Foreign Host or Origin.': '请求的 Host 或 Origin 不是本机。',
  'its time ran out.': '它超时了。',
  'Mio did not answer ({reason}).': 'Mio 没有响应（{reason}）。',
  "Mio's runtime is not running.": 'Mio 的运行时没有运行。',
  'No action {name}.': '没有名为 {name} 的操作。',
  'The body is not JSON.': '请求正文不是 JSON。',
  'The body is over {limit} bytes.': '请求正文超过 {limit} 字节。',
  'The client did not prove the secret.': '客户端未能证明它持有密钥。',
  'the database was busy.': '数据库正忙。',
  'The token is missing or old. "mio dashboard" prints the address with it.':
    '令牌缺失或已过期。运行“mio dashboard”可得到带令牌的地址。',
  'There is no operation "{name}".': '没有名为“{name}”的操作。',
  'There is no such route.': '没有这个路由。',
  'Unknown sender.': '未知的发送方。',
} as const;

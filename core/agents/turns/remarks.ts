// What an agent says while it deals with a failure, of which only a cause or a change is worth keeping.

const LONGEST_REMARK = 280;
const MAX_REMARKS = 16;

const CAUSE =
  /\b(?:because|since|caused by|due to|the (?:\w+ )?(?:issue|problem|cause|reason|bug|fix|error|failure) (?:here )?(?:is|was)|turns out|(?:is|are|was|were) (?:missing|wrong|stale|outdated|not|only|already|still|now|too)|(?:does|did|do|is|was|are|ca|wo)(?:n't| not)|no longer|requires?|expects?|wants|needs|must|instead|rather than|stale|flag(?:s|ged|ging))\b|因为|原因|由于|问题(?:是|在于)|缺少|需要/i;
const CHANGE =
  /\b(?:add|remov|delet|drop|renam|replac|mov|extract|split|refactor|wrap|us|switch|chang|updat|upgrad|pin|install|import|export|set|pass|convert|mock|disabl|enabl|suppress|ignor|regenerat|rebuild|restart|nam|mak|mad|defin|declar|cast|handl|initiali[sz]|creat|simplif|inlin|increas|reduc|revert|restor|rewrit|guard|await|mark|prefix|escap|quot)(?:e|ed|ing|ped|ping|ting|y|ied|ying)?\b|改|添加|删除|安装|替换/i;
/** Tells what the agent will look at or run, or how well things are going. */
const IDLE =
  /^(?:(?:now|next|first|then|also|ok|good|great)\W+)*(?:let me|let's|I'll|I will|I need to)(?: (?:also|just|first|now|quickly))? (?:check|look|read|see|run|re-?run|verify|test|find|search|examine|view|inspect|investigate|try|confirm|make sure|(?:create|make) a (?:plan|todo)|(?:update|mark) (?:the |my )?(?:todo|task))\b|\?$/i;

export const givesCause = (sentence: string): boolean => CAUSE.test(sentence);
export const tellsOfChange = (sentence: string): boolean => CHANGE.test(sentence);

/** The sentences of a message that may say what was wrong or what was changed. */
export function remarksIn(message: string): string[] {
  return message
    .replace(/```.*?(?:```|$)/gs, '\n')
    .replaceAll('**', '')
    .split(/(?<=[^\d\s][.!?])\s+|(?<=[。！？])|\n+/)
    .map((sentence) => sentence.replace(/^\s*(?:[-*]|\d+\.) +|:\s*$/g, '').trim())
    .filter((sentence) => !/^[#|]/.test(sentence) && !IDLE.test(sentence))
    .filter((sentence) => givesCause(sentence) || tellsOfChange(sentence))
    .map((sentence) =>
      sentence.length > LONGEST_REMARK ? `${sentence.slice(0, LONGEST_REMARK).toWellFormed()}…` : sentence,
    );
}

/** Some hosts write a message again each time that it grows. */
export function withRemarks(earlier: string[], message: string): string[] {
  const added = remarksIn(message);
  const kept = earlier.filter((old) => !added.some((remark) => remark.startsWith(old)));
  return [...kept, ...added].slice(0, MAX_REMARKS);
}

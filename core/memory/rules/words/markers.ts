// The turns of phrase by which people give an instruction, in English, Chinese, Japanese, Korean, German, French,
// Spanish, Portuguese and Russian. Other languages are left to `mio learn`.

/** `\b` knows only ASCII, and Unicode classes are slow to compile, which a hook would pay for. */
const LETTER = "[\\w'À-ɏЀ-ӿ]";
const options = (list: string) => list.trim().split(/,\s+/).join('|');
const words = (list: string) => `(?<!${LETTER})(?:${options(list)})(?!${LETTER})`;
const opening = (list: string) => `^(?:${options(list)})(?!${LETTER})`;
const anyOf = (...sources: string[]) => new RegExp(sources.join('|'), 'i');

/** What makes a Chinese clause an order. */
const MUST = '都|一律|不要|不能|别|不许|必须|请|要|只|用(?!户)';

/** What a sentence opens with before it says anything. */
export const LEAD_IN = new RegExp(
  `^(?:[-*•\\s]+|\\d+[.)] |${words(
    'ok(?:ay)?, yes, yeah, yep, h+m+, oh, ah, wait, and, but, so, also, btw, actually, please, pls, hey, thanks, great, good, bitte, пожалуйста',
  )}[,.:;!\\s]+|${words('no+, nope, nein, non, não, нет, again, note, important')}\\s*[,.:;!—–-]+\\s*|(?:不对|不是|不|好的?|另外|还有|对了)[，。！,]\\s*|请)+`,
  'i',
);

/** The user says that it is to hold. */
export const FOR_GOOD = anyOf(
  words(`from now on, from here on, (?<!(?:is|are|am|'re|'m|keep) )going forward(?! with), henceforth, (?:in|for) (?:all )?future (?:sessions|tasks|tickets|changes|work|commits|prs), as a (?:general )?rule,
    ab jetzt, ab sofort, von nun an, merk dir, désormais, dorénavant, à partir de maintenant, de ahora en adelante,
    a partir de ahora, recuerda que, de agora em diante, a partir de agora, lembre-se, с этого момента, впредь, запомни`),
  opening(`remember(?=[,:]| (?:that|this|we|i|you|our|always|never|not|don't)\\b| to .*\\b(?:always|never|before|whenever|every|each)\\b), never forget, (?:new |general )?rule(?=:),
    in (?:the )?future,? (?:please|always|never|don't|do not|use|make sure), for (?:the )?future(?: reference)?(?=[,:])`),
  // Alone, 记住 also names a feature, and 以后 a plan.
  `^[记記]住(?:[，,：:！!\\s]|我们|这个项目|.{0,20}(?:${MUST}))|从现在(?:开始|起)(?:[，,]|.{0,20}(?:${MUST}))|从今(?:以后|往后)`,
  `(?:^|[，,])(?:以后|今后|以後|往后)(?![端台]|的版本|还?[要会](?:加|做|支持|上线)|.*(?:再说|再做|可能|也许)).{0,20}(?:${MUST})`,
  '今後は|これからは|覚えておいて|앞으로는|기억해',
);

/** After these, "you keep testing" and "we go over this" ask or suppose. */
const IN_QUESTION = '(?:can|could|would|will|shall|should|do|if|when|while|before)';

/** The user says that they have said it before. */
export const SAID_BEFORE = anyOf(
  words(`i(?:'ve| have)? (?:already |just )?(?:told|asked) you (?:before|already|not|never|to (?:always|never)),
    i(?:'ve| have) (?:already )?told you, how many times (?:do|have|must) i(?= (?:\\w+ to )?(?:say|said|tell|told|ask|repeat|remind)), i keep (?:telling|saying|asking)(?! myself),
    (?<!${IN_QUESTION} )you keep (?!getting|hitting|seeing|failing|crashing|going)\\w+ing,
    (?<!${IN_QUESTION} )we(?:'ve| have| not| already)* (?:been|gone|went|go) (?:over|through) this(?! (?!before|already))`),
  `说过(?:多少|很多|好几)[次遍]|(?:跟|和)你说过.{0,20}(?:${MUST})|何度も言`,
);

/** An order that opens with "always" or "never". */
export const ABSOLUTE = anyOf(
  `^(?:(?:you|we) (?:should|must|need to|have to) )?(?:always|never(?: ever)?|(?:don't|do not) ever) (?!mind|been|seen|had|got|the |an? |(?:null|undefined|empty|true|false|zero|\\d+)\\b|\\w+(?:[^e]ed|[^su]s|ing)\\b)\\w`,
  words(
    `(?:must|(?:you|we) should) never, should never be \\w+(?:ed|en|t|run), (?:must|should)(?: not|n't) [^.,;]{0,40}ever`,
  ),
  opening('niemals, ne jamais, никогда не'),
  '^(?:永远|千万|绝对)(?:不要|别|不能)(?!忘)|^(?:禁止|严禁|一律|始终)',
);

/** It says what the product is to do, where "always" and "never" describe a feature. */
export const OF_THE_PRODUCT = anyOf(
  opening(
    '(?:always|never) (?:display|hide|render|redirect|scroll|expand|collapse|highlight|show(?! me| us| your| the diff))',
  ),
  '^(?:禁止|严禁|一律|始终)(?:用户|访客|游客|显示|隐藏|展示|跳转)',
);

/** It opens a text that is to be written or translated, or that someone else wrote. */
export const REPORTED = anyOf(
  words('(?:says?|saying|said|reads?|announc\\w+|stating)(?: that|:) (?:from now on|going forward)'),
  opening('translate, rephrase, proofread'),
  '^翻译|: (?:#|//|>) ',
);

/** It steers the work in hand, and is said often without being a rule. */
export const STEERING = anyOf(
  words(`(?:option|approach|plan|variant) (?:\\d|[a-d]), (?:first|second|third|last|other|that|your) (?:option|approach|one|suggestion), the plan,
    (?:change|edit|modify|touch|write|implement) (?:anything|any (?:code|files))(?=\\W*$|,), just (?:review|plan|look|read|investigate)`),
  opening(
    'continue, keep going, carry on, go on, go ahead, only (?:re)?run, no such, no \\w+(?: \\w+)? (?:found|available|left)',
  ),
  '不要停|^继续|[，,]继续|方案[一二三\\dA-D]|第[一二三]个|(?:不要|别)[改动]代码',
);

/** It may be meant for more than the task in hand. */
export const GENERAL = anyOf(
  words(`(?:^|[,;:] |(?:should|must|to|and|please|we|you) )(?:always|never), (?:every|each) time (?:you|we), whenever (?:you|we),
    (?:don't|dont|do not) forget, ^remember(?! (?:when|what|how|if|where|why|me)\\b), keep in mind, better not, before (?:making|committing|pushing|merging|starting|opening),
    (?:i|we)(?:'d| would)? prefer, convention, on purpose,
    we (?:don't|do not|only|just) (?:use|do|want|commit|allow), we use, (?:i|we) (?:don't|do not) (?:want|like), stop \\w+ing, (?<!to )avoid,
    (?:in|for) this (?:repo|repository|project|codebase),
    immer, nie, niemals, toujours, jamais, siempre, nunca, sempre, всегда, никогда`),
  '总是|永远|每次|一律|统一|禁止|都要|都用|必ず|常に|絶対に|항상|절대',
);

/** It forbids, insists, or puts one thing in another's place. */
export const FIRM = anyOf(
  opening(
    "don't, dont, do not, no(?= \\w), only, use(?=(?: \\S+){1,6}$), make sure (?:to|you), keine?n?, no uses, não use, не",
  ),
  words(
    '(?<=[,;] )not, instead of, rather than, you forgot, must, ha(?:s|ve) to, statt, nicht mit, plutôt que, en vez de, вместо',
  ),
  '不要|不许|别用|必须|而不是|只能|要用|请用|ないで|지 ?마',
);

/** It tells the agent how, and not only what. */
export const DIRECTIVE = anyOf(
  words(`don't, dont, do not, should(?:n't)?, must(?:n't)?, ha(?:s|ve) to, needs? to, no need, make sure, ensure, prefer, belongs?,
    muss, soll(?:te)?, doit, utilise, debe, usa, deve, нужно, используй`),
  opening('use, keep, follow'),
  '不要|别|不能|不许|不用|必须|应该|一定|而不是|只能|要用|请用|使用|ないで|ください|べき|지 ?마|세요|해야',
);

/** It may say how something is done here, and as well what went wrong. */
export const DESCRIPTIVE = anyOf(
  words(`instead, only, without, not, no, use, keep, here(?=\\W*$), before, after \\w+ing, follow, according to,
    nicht, keine?n?, pas, plutôt, não, не`),
);

/** Its subject is whatever the agent has just shown, so it says nothing to a later session. */
export const POINTS_BACK = anyOf(
  opening('(?:it|that|this|they|these|those) (?:should|must|needs?|ha(?:s|ve) to)'),
  words('(?:change|revert|undo|remove|rename|move) (?:that|this|those|these)(?=\\W*$|,| to | again| back| changes)'),
);

/** It is meant for the task in hand alone. */
export const FOR_NOW = anyOf(
  words(`for now, right now, this time, (?:just )?yet, today, for the moment, at the moment, temporarily, for this (?:one|task|pr|change|run),
    in this case, just (?:tell|let|show|explain|answer), erstmal, pour l'instant, por ahora, por enquanto, пока`),
  '暂时|这次|先不|先别|今回|とりあえず|일단|이번',
);

const ASKING = 'why|how|what|where|which|whether';
const AUXILIARY = 'is|are|was|were|does|did|has|can|could|should|would|will|shall';

/** People often leave out the question mark, so the order of the words counts too. */
export const QUESTION = anyOf(
  '[?？]\\W*$|^¿|[吗呢]\\W*$|怎么回事|怎么办|什么意思|什么原因|(?:^|[，,])(?:那|你|我们|这里)?为(?:什么|啥)',
  '(?<!(?:检查|确认|判断|看).{0,20})(?:是不是|要不要|能不能|可不可以)|(?:です|ます|でしょう)か|나요|까요|습니까',
  opening(`(?:what|why|how(?! many times)|where|which|who)(?:'?s)?, (?:is|are|does|did)(?:n'?t)?, when (?:do|${AUXILIARY}),
    (?:${AUXILIARY})(?:n'?t)? (?:we|you|i|they|it|there|the|this|that|these|those|our|my), (?:do|have)(?:n'?t)? (?:we|you|i|they)(?! ever| dare),
    (?:i|i'm|i am|i was|just) (?:wonder|wondering|curious), wondering, any idea, (?:explain|tell me|show me|find out|check|see) (?:${ASKING}), tell me if,
    warum, wieso, pourquoi, est-ce que, por qué, почему, зачем`),
  `[,:;] (?:but |so |and )?(?:(?:${ASKING}|when)(?:'s| (?:do|${AUXILIARY}))|(?:do|did|are|should) (?:we|i)|(?:is|does) (?:it|there|this)) `,
  words('question(?=:)'),
);

/** A request that is only put as a question. */
export const POLITE = /^(?:can|could|would|will) (?:you|we)(?: please| also| just| maybe)* /i;

/** What follows "can you" or "can we" where an answer is wanted, and no way of working. */
export const INQUIRY = anyOf(
  opening(`(?:\\w+ ){1,3}(?:${ASKING}|if),
    (?:always|never) (?:assume|be sure|count on|expect|guarantee|know|reach|rely|reproduce|see|tell(?! me| us)|trust)`),
);

/** It reports or muses, and orders nothing. */
export const REMARK = anyOf(
  words(`i (?:still )?(?:don't|dont|do not|can't|cannot) (?:see|know|understand|remember|recall|think|get|have), not sure, maybe, perhaps,
    (?:is|are|was|still|it's) not (?:working|showing), (?:doesn't|does not|didn't|did not|don't|do not) (?:work|seem|show|appear)`),
);

/** What follows it, up to the end of the clause, is unwanted. */
export const NEGATION = anyOf(
  words(`never, not(?! go| been), no(?! longer), no longer, \\w+n't, dont, stop, avoid, without, instead of, rather than,
    nicht, nie, niemals, keine?n?, statt, jamais, pas, nunca, en vez de, não, не, никогда, вместо`),
  '而不是|不要|不能|不许|不用|不再|禁止|严禁|(?<![分区特级类识性])别',
);

/** In these languages the negation closes its clause. */
export const CLOSING_NEGATION = /ないで|禁止です|지 ?마|금지/;

/** How a message opens that objects to what the agent just did. */
export const OBJECTION = anyOf(
  `^(?:(?:h+m+|wait|oh|ugh)[,.!\\s]+)*(?:(?:no+|nope|nein|non|não|нет)(?:\\s*[,.!—–-]| (?:don't|do not|not|we|i|you|use|that)\\b))(?!\\s*(?:thanks|problem|worries|that's (?:fine|all|it)|it's fine))`,
  opening(`stop(?=[,.!]| \\w+ing), wrong, that(?:'s| is) (?:wrong|not (?:right|correct|what|how)), not like that,
    why did you, why do you keep, you (?:should(?:n't| not)? have|forgot|were not supposed), (?:undo|revert) (?:that|this)`),
  words("i (?:didn't|did not|never) (?:say|ask|tell|want), i (?:already )?(?:told you|said)"),
  '^(?:不对|不是这样|错了|不[，,]|不要这样|谁让你|违う|違う|違います|いや、|아니[,요 ])',
);

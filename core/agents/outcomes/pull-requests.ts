import { redact } from '../../base/redaction/redact.ts';
import { optionValues, readArguments } from '../../base/shell/options.ts';
import type { SimpleCommand } from '../../base/shell/shell.ts';
import { clip, oneLine } from '../../base/system/text.ts';
import type { PullRequest } from '../../contract/turns.ts';

const MAX_TITLE = 300;
/** GitHub's, GitLab's, Gitea's and Bitbucket's. One with a password in it does not match. */
const ADDRESS = /https?:\/\/[\w.:-]{1,200}\/[\w./-]{1,300}?\/(?:pull|pulls|merge_requests|pull-requests)\/(\d{1,9})\b/g;
const TITLE = /^(?:-t|--title)$/;
const VALUED = /^(?:-[tbdBHFR]|--(?:title|body|description|base|head|body-file|repo))$/;

/** Pairs the titles that were asked for with the addresses that came back. */
export function openedPullRequests(titles: string[], output: string): PullRequest[] {
  if (titles.length === 0 || /(?:pull|merge) request .*already exists/i.test(output)) return [];
  const all = [...output.matchAll(ADDRESS)].filter(([url]) => !/\/\/api\.|\/api\/v\d/.test(url));
  // A hook's or a body's text may name others, but the new one stands alone or in its own field.
  const own = all.filter(({ index }) =>
    /(?:^|\n) *$|(?:html_url|web_url|"url)": ?"$/.test(output.slice(Math.max(0, index - 20), index)),
  );
  const found = new Map((own.length > 0 ? own : all).map(([url, number]) => [url, Number(number)]));
  return [...found].slice(0, titles.length).map(([url, number], at) => ({
    url,
    number,
    title: clip(redact(oneLine(titles[at]?.slice(0, 20_000) ?? '')), MAX_TITLE).toWellFormed(),
  }));
}

/** One title for each pull request that the commands open. With `--fill` it is that of the commit. */
export function requestedTitles(commands: SimpleCommand[], lastSubject: string): string[] {
  return commands.flatMap(({ program, args }) => {
    if (!/^(?:gh|glab|tea)$/.test(program)) return [];
    const given = readArguments(args, VALUED);
    const [noun = '', verb = ''] = given.operands;
    if (program === 'gh' && noun === 'api' && given.operands.some((word) => word.endsWith('/pulls')))
      return args.flatMap((word) => /^title=(.*)/s.exec(word)?.[1] ?? []);
    if (!/^(?:pr|mr)$/.test(noun) || !/^(?:create|new)$/.test(verb) || args.includes('--dry-run')) return [];
    return [optionValues(given, TITLE)[0] ?? (optionValues(given, /^(?:-f|--fill\S*)$/).length > 0 ? lastSubject : '')];
  });
}

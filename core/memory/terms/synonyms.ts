import { wordGroups } from './word-lists.ts';

// Words that programmers use for one thing, a group to a line or between bars. Only queries are expanded, so this list
// can change freely. A hyphenated phrase stands for its joined term, which a query also forms from adjacent words.
const GROUPS = `
add create insert new | delete remove drop erase purge wipe | change modify edit alter update | rename relabel
upgrade bump update | downgrade pin | revert rollback undo | deploy release ship publish rollout | install setup
start launch boot startup spin-up | stop halt shutdown kill terminate | restart reboot relaunch | run execute invoke
fetch retrieve download pull | send dispatch emit deliver | store save persist | upload attach | copy clone duplicate
search find lookup query | sort order | parse decode deserialize | encode serialize | validate verify check sanitize
error exception failure fault | bug defect regression | crash panic segfault | hang freeze stuck stall deadlock
slow sluggish latency lag performance | fast quick speedup faster | flaky intermittent sporadic nondeterministic random
timeout deadline timed-out | retry reattempt backoff resend | limit cap maximum max quota | minimum min
throttle rate-limit 429 | cache memoize | invalidate evict bust | expire ttl lifetime expiry | stale outdated
database db sql | postgres postgresql psql pg | mongo mongodb | migration schema ddl alter-table | column field
row record | primary-key id identifier uuid | transaction txn commit | replica standby follower | backup snapshot dump
seed fixture sample-data | queue broker | worker consumer background-job | cron schedule nightly periodic
auth authentication login signin logon | logout signout | signup register registration onboarding
permission authorization role rbac privilege | password passphrase credential | secret credential api-key
token jwt bearer | encrypt cipher crypto | certificate cert tls ssl https | vulnerability cve exploit advisory
user customer account | tenant organization org workspace | admin administrator superuser
endpoint route api handler | request call | response reply | webhook callback | url link uri | websocket socket ws
paginate paging | cors cross-origin | proxy gateway nginx | domain dns hostname
frontend ui client | backend server | component widget | modal dialog popup | dropdown select combobox
css style stylesheet | color colour palette theme | font typeface typography | icon svg glyph | form input
image picture photo thumbnail avatar | video clip | animation transition motion | mobile phone ios android
accessibility a11y aria screen-reader | i18n translate localize locale language l10n | notification alert push
email mail smtp | sms text-message | payment billing charge checkout | price money amount currency cost | invoice bill
refund chargeback reimburse | discount coupon promo voucher | tax vat | cart basket | inventory stock
date time timestamp datetime | timezone utc tz time-zone | number integer numeric | float decimal double
test spec | e2e end-to-end | mock stub fake | benchmark profile | lint linter eslint | format formatter prettier
build compile bundle | ci pipeline workflow | dependency package library lib dep module | repo repository
pr pull-request merge-request | main master trunk | changelog release-notes | docs documentation readme
config configuration setting option | env environment | variable var | flag toggle switch | argument arg parameter param
prod production live | staging preprod | dev development local | container docker | k8s kubernetes cluster pod
infra infrastructure terraform | bucket s3 blob object-storage | log logger print console-log | metric telemetry monitoring
trace span | analytics tracking | memory ram heap oom | disk storage | folder directory dir | size large big huge
concurrent parallel simultaneous | lock mutex | async asynchronous await | duplicate twice double idempotent dedupe
js javascript | ts typescript | py python | golang go | mac macos osx | regex regexp | cli command-line terminal
function method | deprecate legacy obsolete | csv spreadsheet excel | personal-data pii gdpr privacy | compress gzip zip
ota over-the-air | pound lbs | metre meter
`;

export const synonymsOf = wordGroups(GROUPS);

import { wordGroups } from '../terms/word-lists.ts';

// Words that come up together, a topic to a line or between bars. One shared word is often chance: "cursor" may be
// about paging or about a text field. The words around it tell which.
const TOPICS = `
price money cent currency invoice total amount rounding decimal tax vat fee dollar euro revenue refund
payment stripe paypal charge card checkout billing refund webhook subscription paywall purchase plan trial
cart checkout coupon discount promo shopper buyer sale stock inventory sku | shipping carrier parcel delivery courier
login logout password session token jwt oauth sso cookie expire refresh signin auth mfa | role permission admin access grant
secret credential vault password env leak rotate sensitive | privacy pii gdpr consent personal retention anonymize redact
xss csrf injection sanitize escape csp vulnerability | tls ssl https certificate cert renew domain dns issuer
migration schema column table alter ddl rollback | query sql index join scan select slow explain table orm
transaction lock race deadlock concurrent atomic isolation mutex | connection pool postgres mysql database replica
queue job worker broker consumer retry background async kafka rabbitmq sqs redis celery | cron schedule nightly dag rerun
cache redis cdn ttl invalidate stale evict | pagination paging offset cursor page endpoint | search reindex elasticsearch ranking
api endpoint rest graphql grpc versioning breaking response | throttle rate-limit quota 429 backoff burst
http timeout deadline upstream retry hang socket | proxy nginx load-balancer gateway 502 503 504 traffic ingress
offline online sync conflict reconnect connection network | date time timezone utc timestamp clock dst calendar
day week month quarter year calendar | hour minute second expire duration | metre mile km gram kg pound lbs unit imperial
locale translate i18n language plural rtl german french chinese japanese spanish | utf encoding unicode charset accent garbled bom
email mail smtp inbox newsletter bounce | notification push apns fcm badge | alert page on-call incident notify pagerduty
log logger logging trace debug | metric prometheus grafana counter histogram monitoring dashboard | crash sentry stack-trace minified
test flaky e2e suite playwright cypress ci | mock stub fixture integration jest vitest pytest coverage
npm pnpm yarn lockfile install dependency package-lock | pip uv poetry venv conda dependency wheel | cargo crate rustc clippy
upgrade version latest sdk pin bump downgrade newer | bundle webpack vite esbuild chunk minify | compile linker symbol build gcc cmake
git commit branch rebase merge squash changelog pull-request | lint eslint prettier formatter pre-commit | generate codegen protobuf proto
deploy release production staging rollout rollback canary gradual | ci pipeline workflow runner artifact
docker container dockerfile image compose registry | kubernetes kubectl pod cluster helm replica deployment
terraform pulumi aws gcp azure infrastructure iam | ssh bastion vpn firewall port | backup restore recovery replicate region
cpu memory oom heap leak ram | latency performance slow profile throughput | arm64 amd64 x86 architecture binary
shutdown sigterm signal graceful drain | windows linux macos posix crlf symlink | error exception panic throw catch
css color theme dark hex background palette tailwind contrast | layout width overflow responsive truncate flex grid
button icon modal tap touch click accessibility aria focus | scroll list render frame janky virtualize
state store redux zustand mobx reducer slice | react hook component props rerender | ssr hydration nextjs seo
form validation input submit | route link deep-link url navigation screen redirect | animation transition easing
image photo thumbnail resize upload crop | video audio codec stream ffmpeg | csv excel spreadsheet export delimiter
ios android xcode gradle simulator device native phone | gps location map geofence tracking | signing keystore notarize provisioning
pandas polars dataframe spark parquet numpy | warehouse bigquery snowflake dbt etl | analytics traffic visitor funnel bot
training dataset classifier accuracy auc overfit epoch | gpu cuda torch pytorch tensorflow driver | llm prompt embedding token
shader texture mesh sprite physics | firmware interrupt gpio uart flash
`;

/** The terms that share a topic with this one. */
export const topicMates = wordGroups(TOPICS);

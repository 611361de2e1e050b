import { EventEmitter } from 'node:events';
import type { Command } from 'commander';
import { examples } from './options.ts';

/** For the commands that give none of their own. Each shows those that begin with its name. */
const LINES = `
mio init
mio status --json
mio agents
mio model status
mio model wait
mio model remove
mio model install --from ~/Downloads/all-MiniLM-L6-v2
mio note edit mem_3f9c --text "Refunds round half to even" --tag billing
mio note pin mem_3f9c
mio note unpin mem_3f9c
mio note supersede mem_3f9c --by mem_81d2
mio note move mem_3f9c --global
mio note archive mem_3f9c mem_81d2
mio note restore mem_3f9c
mio note secrets --redact
mio learn list --all
mio learn review
mio learn accept mem_3f9c Dates go through luxon
mio learn dismiss mem_3f9c
mio learn next
mio learn submit - < findings.json
mio learn promote mem_3f9c --dry-run
mio projects list
mio projects rename api shop-api
mio projects merge shop-old shop-api
mio approvals list --watch
mio approvals approve cmd_3f9c
mio approvals reject cmd_3f9c
mio watch list --include-closed
mio watch inspect deploy --lines 50
mio watch pause deploy
mio watch resume deploy
mio watch close deploy
mio watch remove deploy
mio episodes list --all
mio episodes acknowledge deploy --note "Rolling back"
mio episodes resolve deploy
mio episodes snooze deploy 2h
mio handoff list --include-ended
mio handoff cancel handoff_3f9c
mio loop start --every 5m --max-runs 12 "Check CI and fix what fails"
mio loop list --all
mio loop stop loop_3f9c
mio loop resume loop_3f9c
mio goal start --check "npm test" --max-turns 20 "Make the suite pass on Node 24"
mio goal list --include-ended
mio goal stop goal_3f9c
mio goal resume goal_3f9c
mio wake list --days 30
mio wake inbox --include-ended
mio wake hosts
mio wake test claude-code
mio task route "fix the flaky checkout test"
mio task record-outcome success --task "Migrate the queue" --agent-id my-bot
mio agent list
mio agent report codex
mio agent register my-bot --capability review
mio experience list --limit 10
mio experience confirm xfer_3f9c --outcome-improved
mio experience dismiss xfer_3f9c
mio experience reuse mem_3f9c --source-agent codex --target-agent my-bot
mio idea generate "halve the build time" --constraint "no new services"
mio idea list --limit 10
mio backup
mio backup --list
mio restore
mio restore ~/mio-backup.db
mio memory analyze
mio memory merge mem_3f9c mem_81d2
mio memory record "The queue is SQS FIFO" --kind decision
mio memory query "order queue" --limit 3
mio memory archive mem_3f9c --reason outdated
mio memory migrate global mem_3f9c
mio observer ingest deploy-42 task_outcome --outcome success
mio observer subscribe --event-type task_outcome
mio observer digest --limit 20
mio evolution report
mio evolution suggest
mio evolution status
mio evolution shadow record --legacy '{"n":1}' --modular '{"n":1}'
mio evolution dual-write record
mio evolution cutover readiness --min-shadow-runs 10
mio evolution cutover apply --dry-run
mio evolution authority plan
mio evolution migration plan
mio phase0 report
mio settings get commands
mio settings set commands ask
mio settings reset commands
mio settings prune excludedHosts cursor --dry-run
mio settings catch-up excludedHosts cursor
mio pause
mio resume
mio stacks list --all
mio stacks login on
mio stacks remove
mio runtime start
mio runtime stop
mio runtime enable
mio runtime disable
mio runtime keep
mio runtime status --json
mio mcp --tools all
mio hook claude-code < payload.json
mio path --add`;

const fullName = (command: Command): string =>
  command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();

export function commonExamples({ command }: { command: Command }): string {
  const lines = LINES.split('\n').filter((line) => `${line} `.startsWith(`${fullName(command)} `));
  const hasOwn = command instanceof EventEmitter && command.listenerCount('afterHelp') > 0;
  return lines.length > 0 && !hasOwn ? examples(...lines) : '';
}

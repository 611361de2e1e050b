import { readShell, type SimpleCommand } from '../../base/shell/shell.ts';

/** Launchers that only say how to run the program after them. */
const LAUNCHER = /^(?:hatch run |(?:python[\d.]*|py)(?: -[uOB])* -m )/;

/** A package manager with its own options, up to the script's name. */
const SCRIPT_RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|turbo|nx|make|just|task|composer)(?: (?:(?:-w|-C|-F|--(?:workspace|filter|prefix|cwd|dir)|workspace) \S+|-\S+|run(?:-script)?|task))* /;
const SERVER_SCRIPT =
  /^(?:(?:dev|start|serve|server|watch|preview|storybook)(?: |$|:(?!build|setup|reset|test))|\S+:(?:dev-server|serve|watch)(?: |$))/;

const DETACH = /^(?:-[it]*d[it]*|--detach)$/;
const ONE_OFF = / (?:--help|--version|--watch(?:All)?=false|--no-watch|--detach|--daemon)(?: |$)/;

const SERVERS = [
  /^(?:nodemon|ts-node-dev|webpack-dev-server|http-server|live-server|browser-sync|json-server|serve|watch|watchexec|watchfiles|entr|air|bacon|ngrok)(?: |$)/,
  /^(?:uvicorn|gunicorn|hypercorn|daphne|http\.server|puma|redis-server|mongod|mysqld|postgres|sphinx-autobuild|ptw)(?: |$)/,
  /^vite(?:$| -| (?:dev|serve|preview)\b)/,
  /^(?:next|nuxt|nuxi|astro|remix|gatsby|ng|vue-cli-service|react-scripts|expo|webpack|parcel|wrangler|netlify|vercel|storybook|vitepress|docusaurus|hugo|jekyll|mkdocs|zola|mdbook|trunk|fastapi|ollama|tauri|ember) (?:dev|develop|serve|server|start|preview|watch)\b/,
  /^(?:cargo|dotnet|tsx|vitest|docker compose) watch\b/,
  /^(?:node|bun|deno|tsc|jest|vitest|mocha|webpack|rollup|esbuild|vite|sass|tailwindcss|babel|tsup|swc|nest|ng|kubectl|npm|pnpm|yarn) (?:.* )?--watch(?:All|-path)?(?:[ =]|$)/,
  /^(?:tsc|rollup|webpack|sass|tailwindcss|kubectl) (?:.* )?-w(?: |$)/,
  /^(?:python[\d.]* )?(?:\S*manage\.py|django-admin) runserver/,
  /^(?:flask|streamlit) (?:.* )?run\b/,
  /^jupyter[ -](?:lab|notebook)(?:$| -)/,
  /^celery .*\b(?:worker|beat)\b/,
  /^(?:rails s(?:erver)?|php -S|php artisan serve|mix phx\.server|caddy run|kubectl port-forward)(?: |$)/,
  /^(?:mvnw?|gradlew?) (?:.* )?\S*(?:spring-boot:run|bootRun|quarkus:dev|--continuous)\b/,
  /^(?:docker|podman)[ -]compose (?:.* )?up(?!.* (?:-d|--wait|--exit-code-from|--abort-on-container-exit)\b)(?: |$)/,
  /^(?:g?tail|journalctl|(?:docker|podman|kubectl|docker-compose) (?:.* )?logs) (?:.* )?(?:-[a-zA-Z\d]*[fF][a-z]?\b|--follow)/,
];

function keepsRunning({ program, args, wrappers }: SimpleCommand): boolean {
  if (wrappers.some(([wrapper]) => wrapper === 'timeout')) return false;
  if (wrappers.some(([wrapper]) => wrapper === 'watch')) return true;
  if (wrappers.flat().some((word) => DETACH.test(word))) return false;
  const words = args.slice(0, 60).map((word) => word.slice(0, 200).replace(/\s/g, '_'));
  const text = [program, ...words].join(' ').replace(LAUNCHER, '');
  if (ONE_OFF.test(text)) return false;
  const script = text.replace(SCRIPT_RUNNER, '');
  if (script !== text && SERVER_SCRIPT.test(script)) return true;
  // `yarn vite` and `pnpm next dev` run the program of that name.
  const candidates = /^(?:yarn|pnpm|bun) /.test(text) ? [text, script] : [text];
  return candidates.some((candidate) => SERVERS.some((server) => server.test(candidate)));
}

/** Whether the command is a server or a watcher. It goes by the program and its verb, never by a stray word. */
export function isLongRunning(command: string): boolean {
  return readShell(command).commands.some(keepsRunning);
}

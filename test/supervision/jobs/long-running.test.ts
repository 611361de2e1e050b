import { expect, test } from 'vitest';
import { isLongRunning } from '../../../core/supervision/jobs/long-running.ts';

const list = (text) => text.trim().split(/\s*(?:\n| \/\/ )\s*/);

test('servers and watchers are recognised', () => {
  const commands = list(`
    npm run dev // npm start // pnpm --filter web dev // yarn dev:api // npm -w api run dev // bun run dev
    cd web && PORT=3000 npm run dev 2>&1 | tee log // bash -lc "npm run dev" // npm.cmd run dev
    vite // npx vite --port 3000 // ./node_modules/.bin/next dev // pnpm exec astro dev // yarn vite
    tsc -w // tsc -p . --watch // npm test -- --watch // node --watch app.js // nodemon app.js // cargo watch -x test
    python manage.py runserver // python3 -m http.server 8000 // uv run uvicorn app:app // flask --app x run
    bundle exec rails s // php -S localhost:8000 // ./gradlew bootRun // hugo server
    docker compose up // docker compose -f dev.yml up --build // docker logs -f web // kubectl get pods -w
    tail -f app.log // tail -n 20 -F app.log // journalctl -fu nginx`);
  expect(commands.filter((command) => !isLongRunning(command))).toEqual([]);
});

test('commands that only mention one are not', () => {
  const commands = list(`
    grep -w serve src // cat vite.config.ts // npm test -w api // pip install uvicorn // npm install -D nodemon
    echo "npm run dev" // git commit -m "fix: npm start; tail -f" // git checkout dev // rm -f watch // ls server
    vite build // next build // tsc -p . // vitest run // jest --watchAll=false // vite --version // npm run dev:build
    docker compose up -d // docker compose -f dev.yml logs // docker compose -f up.yml build // tail -n 5 app.log
    npm run build // yarn add serve // make test // timeout 5 npm run dev // npm ci --omit dev`);
  expect(commands.filter(isLongRunning)).toEqual([]);
});

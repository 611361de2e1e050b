import { expect, test } from 'vitest';
import { isPosix, jobBox } from './support.ts';

test.runIf(isPosix)('--project and --all say where a command runs and whose name is meant', async () => {
  const box = jobBox();
  const blog = box.repository('blog');
  const inBlog = (...words) => box.json(['--project', 'blog', ...words]);
  const own = await box.launch({ name: 'web', argv: ['sleep', '300'] });
  const other = await box.json(['--project', '../blog', 'run', '-b', '--name', 'web', '-c', 'pwd; sleep 300']);
  await box.printed(other.id, blog);
  expect((await inBlog('logs', 'web')).lines).toEqual([{ n: 1, text: blog }]);
  expect((await box.json(['--all', 'stop', 'web'], { cwd: box.home })).error.code).toBe('ambiguous');
  expect(await inBlog('stop', 'web')).toMatchObject({ id: other.id, status: 'stopped' });
  expect((await inBlog('wait', 'web')).events).toMatchObject([{ type: 'exit', sourceId: other.id }]);
  expect(await box.get(own.id)).toMatchObject({ status: 'running' });

  const watch = await inBlog('watch', 'check', 'true', '--name', 'up');
  await box.invoke('wait', { id: watch.id });
  expect(await inBlog('watch', 'inspect', 'up')).toMatchObject({ id: watch.id, cwd: blog, project: 'blog' });
  expect((await box.json(['watch', 'close', 'up'])).error.code).toBe('not_found');
  expect((await inBlog('episodes', 'acknowledge', 'up')).episodes).toMatchObject([{ state: 'acknowledged' }]);
  const byAgent = await box.invoke('episodes.resolve', { id: 'up' }, { door: 'mcp', cwd: blog });
  expect(byAgent.episodes).toMatchObject([{ sourceId: watch.id, state: 'resolved' }]);
});

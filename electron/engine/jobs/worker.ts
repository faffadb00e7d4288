import sharp from 'sharp';
import { messageOf, Problem } from '../problem.ts';
import { tasks, type Reply, type Request } from './tasks.ts';

// Each photo is seen once, so libvips's cache would only hold memory.
sharp.cache(false);

async function answer({ task, args }: Request): Promise<Reply> {
  try {
    return { value: await (tasks[task] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    return { failure: messageOf(error), isProblem: error instanceof Problem };
  }
}

process.on('message', (request: Request) => {
  void answer(request).then((reply) => process.send?.(reply));
});
process.on('disconnect', () => process.exit());
// Ctrl+C reaches the whole process group. Dying of it first would be recorded as a photo's failure.
process.on('SIGINT', () => undefined);

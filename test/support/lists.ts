import type { startEngine } from './engine.ts';

type Api = Awaited<ReturnType<typeof startEngine>>['api'];

export const EVERY_VISIT = { filter: 'all', sort: 'risk', search: '', limit: 1000 } as const;
const inOrderMade = (ids: number[]) => ids.toSorted((a, b) => a - b);

export const everyVisit = async ({ screening }: Api) =>
  screening.summaries.query(inOrderMade((await screening.visits.query(EVERY_VISIT)).ids));

export async function everyPhoto({ project }: Api) {
  const page = await project.worklist.query(EVERY_VISIT);
  return {
    page,
    entries: await project.entries.query(inOrderMade(page.ids)),
    refused: await project.refused.query(),
  };
}

// The commands of an annotation study.
import type { VoteMethod } from '../../../shared/annotation/vote.ts';
import { codeFor, OFFERED_LAYERS, SPARE_COLOURS } from '../../../shared/ownLayers.ts';
import { ownLayerSchema } from '../formats/layerList.ts';
import { describeConsensus, makeConsensus } from '../jobs/makeConsensus.ts';
import { Problem } from '../problem.ts';
import { audit } from '../project/audit.ts';
import { addOwnLayer, freeKey, layerTableOf, ownLayersOf } from '../project/ownLayers.ts';
import { openProject } from '../project/project.ts';
import { COMMAND_LINE, progressLine, report, textTable, type Flags } from './output.ts';

export function layersCommand(
  folder: string,
  flags: Flags & { add?: string; colour?: string; key?: string },
): void {
  using project = openProject(folder, { create: flags.add !== undefined });
  const { db } = project;
  if (flags.add !== undefined) {
    const code = codeFor(flags.add.trim());
    const offered = OFFERED_LAYERS.find((layer) => layer.code === code);
    const { data, error } = ownLayerSchema.safeParse({
      code,
      name: flags.add,
      kind: offered?.kind ?? 'lesion',
      colour: flags.colour ?? offered?.colour ?? SPARE_COLOURS[ownLayersOf(db).length % SPARE_COLOURS.length],
      key: flags.key ?? freeKey(db),
    });
    if (error) throw new Problem(error.issues[0].message);
    addOwnLayer(db, data);
  }
  const layers = Object.entries(layerTableOf(db)).map(([code, { name, colour, key }]) => ({
    code,
    name,
    colour,
    key,
  }));
  report(
    flags,
    layers,
    textTable([
      ['Code', 'Name', 'Colour', 'Key'],
      ...layers.map(({ code, name, colour, key }) => [code, name, colour, key ?? '']),
    ]),
  );
}

export async function consensusCommand(
  folder: string,
  flags: Flags & { method: VoteMethod; approve?: boolean; approveUndisputed?: boolean },
): Promise<void> {
  using project = openProject(folder);
  const request = {
    method: flags.method,
    approve: flags.approve ? 'all' : flags.approveUndisputed ? 'undisputed' : 'none',
  } as const;
  audit(project.db, COMMAND_LINE, { code: 'voted' });
  const summary = await makeConsensus({ project, onProgress: progressLine('Voted on') }, request);
  report(flags, summary, describeConsensus(summary, request));
}

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeReason } from '../../../../shared/decisions/wording.ts';
import { maskDecision } from '../../../../shared/decisions/masks.ts';
import { measurementTables, type MeasuredFile } from '../../formats/measurementTables.ts';
import { layerHeads } from '../../project/layers.ts';
import { measuresOf } from '../measureProject.ts';
import type { Exporter } from './exporter.ts';

export const exportMeasurements: Exporter = (context) => {
  const {
    project: { db },
    folder,
    table,
    leaveOut,
  } = context;
  const photos: MeasuredFile[] = [];
  return {
    async add(photo) {
      const measured = await measuresOf(context, photo);
      const heads = layerHeads(db, photo.id);
      for (const layer of Object.keys(table))
        for (const { author, reason } of maskDecision(heads, layer).passedOver)
          leaveOut(photo, layer, describeReason(reason), author);
      if (measured.layers.length === 0) {
        leaveOut(photo, 'measurements', "it has no mask in force, and none of the model's");
        return [];
      }
      photos.push({ file: photo.name, ...measured });
      return ['photos.csv'];
    },
    async finish() {
      for (const [name, text] of Object.entries(measurementTables(photos, table)))
        await writeFile(join(folder, name), text);
    },
  };
};

// Each annotator's own approved masks, and how well they agree.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { lesionAgreement, pixelDice } from '../../../../shared/annotation/agreement.ts';
import { personKey } from '../../../../shared/people.ts';
import { agreementTable } from '../../annotation/agreementTable.ts';
import { toCsv } from '../../formats/csv.ts';
import { layersOf } from '../../project/layers.ts';
import { exportStems, safeName, type Exporter } from './exporter.ts';

const COLUMNS =
  'layer first second photos pixel_dice first_pixels second_pixels shared_pixels lesion_agreement first_lesions second_lesions first_matched second_matched'.split(
    ' ',
  );

export const exportAnnotators: Exporter = (context) => {
  const {
    project: { db },
    worker,
    folder,
    leaveOut,
  } = context;
  const stemOf = exportStems(context.photos);
  const agreement = agreementTable(db);
  const folders = new Map<string, string>();
  /** Two names can differ only in letters that a folder cannot have. */
  function folderOf(annotator: string): string {
    const name = safeName(annotator).replace(/[. ]+$/, '_');
    const taken = [...folders.values()].some((other) => other.toLowerCase() === name.toLowerCase());
    const own = folders.get(personKey(annotator)) ?? (taken ? `${name} ${folders.size + 1}` : name);
    folders.set(personKey(annotator), own);
    return own;
  }
  return {
    async add(photo) {
      const files = [];
      for (const { layer, role, annotator, approved, worked, mask } of layersOf(db, photo)) {
        if (role === 'consensus' || !worked) continue;
        if (!approved) leaveOut(photo, layer, 'not approved', annotator);
        else {
          const file = join('annotators', folderOf(annotator), `${stemOf(photo)}_${layer}.tif`);
          await worker.run('exportMask', mask, photo, join(folder, file));
          files.push(file);
        }
      }
      agreement.add(photo);
      return files;
    },
    async finish() {
      const rows = agreement.rows().map((row) => {
        const { layer, first, second, photos, pixels, sharedPixels, lesions, matched } = row;
        const [dice, ofLesions] = [pixelDice(row), lesionAgreement(row)].map(
          (share) => share && Number(share.toFixed(4)),
        );
        const cells = [
          layer,
          first,
          second,
          photos,
          dice,
          ...pixels,
          sharedPixels,
          ofLesions,
          ...lesions,
          ...matched,
        ];
        return Object.fromEntries(COLUMNS.map((column, i) => [column, cells[i]]));
      });
      await writeFile(join(folder, 'agreement.csv'), toCsv(COLUMNS, rows));
    },
  };
};

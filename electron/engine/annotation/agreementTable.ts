import type { Database } from 'better-sqlite3';
import { addPhoto, noAgreement, type Agreement } from '../../../shared/annotation/agreement.ts';
import type { Layer } from '../../../shared/layers.ts';
import { personKey } from '../../../shared/people.ts';
import { layerHeads, layersOf } from '../project/layers.ts';
import { layerTableOf } from '../project/ownLayers.ts';
import type { PhotoRecord } from '../project/photos.ts';

export interface AgreementRow extends Agreement {
  layer: Layer;
  first: string;
  second: string;
}

/** Gathers the agreement of each pair of annotators on each layer, a photo at a time. */
export function agreementTable(db: Database): {
  add: (photo: PhotoRecord) => void;
  rows: () => AgreementRow[];
} {
  const table = layerTableOf(db);
  const rows = new Map<string, AgreementRow>();
  return {
    add(photo) {
      if (layerHeads(db, photo.id).length < 2) return;
      const approved = layersOf(db, photo)
        .filter(({ role, approved, layer }) => approved && role !== 'consensus' && layer in table)
        .sort((a, b) => personKey(a.annotator).localeCompare(personKey(b.annotator)));
      for (const [i, a] of approved.entries())
        for (const b of approved.slice(i + 1).filter(({ layer }) => layer === a.layer)) {
          const key = JSON.stringify([a.layer, personKey(a.annotator), personKey(b.annotator)]);
          const row = rows.get(key) ?? {
            layer: a.layer,
            first: a.annotator,
            second: b.annotator,
            ...noAgreement(),
          };
          rows.set(key, row);
          addPhoto(row, [a.mask, b.mask], table[a.layer].kind === 'lesion' ? photo.width : null);
        }
    },
    rows: () =>
      Object.keys(table).flatMap((layer) =>
        [...rows]
          .sort(([a], [b]) => a.localeCompare(b))
          .flatMap(([, row]) => (row.layer === layer ? row : [])),
      ),
  };
}

import { appendRevisions, layerHeads, layersOf } from '../../electron/engine/project/layers.ts';
import { storePhotoBytes } from '../../electron/engine/project/photoFiles.ts';
import { addPhoto, getPhoto } from '../../electron/engine/project/photos.ts';
import { SavedDraft, type Storage } from '../../renderer/annotate/savedDraft.ts';
import type { Proposal } from '../../renderer/engine/pictures.ts';
import type { Editing } from '../../shared/annotation/owner.ts';
import type { Edit } from '../../shared/annotation/sheet.ts';
import { maskDecision } from '../../shared/decisions/masks.ts';
import { BUILT_IN_LAYERS, type Layer } from '../../shared/layers.ts';
import { decoded } from '../../shared/masks/coding.ts';
import { EMPTY, type Mask } from '../../shared/masks/mask.ts';
import { IMPORTED } from '../../shared/people.ts';
import { startEngine, until } from './engine.ts';
import { scratch } from './files.ts';
import { blank } from './pictures.ts';

/** A real engine with one photo, on which no network has run. */
export async function engineWithPhoto() {
  const folder = scratch();
  const engine = await startEngine(folder.path());
  const { api } = engine;
  const { project } = engine.workstation.open(folder.path('p'), { create: true });
  const { db } = project;
  const { id: photoId } = addPhoto(
    db,
    { name: 'eye.png' },
    await storePhotoBytes(project.folder, await blank(0)),
  );
  const photo = getPhoto(db, photoId);

  /** What the editor of one window holds. `proposal` stands for the analysis, which a test may end when it likes. */
  async function openWindow(
    author = 'Annotator A',
    role: Editing['role'] = 'annotator',
    proposal: Proposal = {},
  ) {
    const model = { proposal, blankStart: false, codes: BUILT_IN_LAYERS };
    const storage: Storage = {
      async load() {
        const stored = await api.annotation.layers.query({ photoId, author });
        const layers = stored.layers.map((layer) => decoded(layer, photo));
        return { ...stored, ...model, proposal: model.blankStart ? {} : model.proposal, layers, seen: EMPTY };
      },
      save: (gesture) => api.annotation.save.mutate(gesture),
    };
    const work = new SavedDraft(photo, { role, author }, storage, await storage.load());
    const answered = () => until(() => work.saving.value.state !== 'saving');
    return {
      work,
      storage,
      answered,
      shown: (layer: Layer) => work.draft.sheet.layers[layer],
      refresh: (change: Partial<typeof model> = {}) => {
        Object.assign(model, change);
        return work.refresh();
      },
      async edit(...edits: (Edit | 'undo' | 'redo')[]) {
        for (const edit of edits) {
          if (typeof edit === 'string') work.draft[edit]();
          else work.draft.commit('Edit', edit);
        }
        await answered();
      },
    };
  }

  return {
    api,
    photo,
    openWindow,
    heads: () => layerHeads(db, photoId),
    saved: (layer: Layer) => layersOf(db, photo).filter((each) => each.layer === layer),
    state: (layer: Layer) => maskDecision(layerHeads(db, photoId), layer).state,
    importMask(layer: Layer, mask: Mask) {
      const note = {
        uid: crypto.randomUUID(),
        author: IMPORTED,
        madeAt: new Date().toISOString(),
        action: 'Imported',
      };
      appendRevisions(db, photoId, { layer, role: 'imported', annotator: IMPORTED, origin: 'imported' }, [
        { ...note, mask, touched: EMPTY, threshold: null, approved: true, basis: null },
      ]);
    },
    [Symbol.dispose]() {
      engine[Symbol.dispose]();
      folder[Symbol.dispose]();
    },
  };
}

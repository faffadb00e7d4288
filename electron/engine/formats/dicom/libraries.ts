// The parts of dcmjs and the Cornerstone codecs that Redfree uses. Neither ships types, and both are slow to load.
import { createRequire } from 'node:module';

export type Dataset = Partial<Record<string, unknown>>;
type Elements = Partial<Record<string, { Value?: unknown[] }>>;

interface Dcmjs {
  data: {
    DicomMessage: {
      readFile: (
        bytes: ArrayBuffer,
        options: { allowMissingHeader: boolean },
      ) => { meta: Elements; dict: Elements };
    };
    DicomMetaDictionary: {
      naturalizeDataset: (elements: Elements) => Dataset;
      denaturalizeDataset: (dataset: Dataset) => Elements;
    };
    DicomDict: new (meta: Elements) => { dict: Elements; write: () => ArrayBuffer };
  };
}

interface Codecs {
  decode: (
    frame: Uint8Array,
    info: object,
    transferSyntax: string,
  ) => Promise<{ imageFrame: ArrayBufferView }>;
  hasCodec: (transferSyntax: string) => boolean;
}

const require = createRequire(import.meta.url);

export const dcmjs = (): Dcmjs['data'] => (require('@dcmjs-org/dcmjs') as Dcmjs).data;
export const codecs = (): Codecs => require('@cornerstonejs/dicom-codec') as Codecs;

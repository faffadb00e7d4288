import { dcmjs, type Dataset } from '../../electron/engine/formats/dicom/libraries.ts';

/** A small uncompressed fundus photo, told from others by its shade. */
export function dicomFile(shade: number, tags: Dataset = {}) {
  const { DicomDict, DicomMetaDictionary } = dcmjs();
  const file = new DicomDict(
    DicomMetaDictionary.denaturalizeDataset({ TransferSyntaxUID: '1.2.840.10008.1.2.1' }),
  );
  file.dict = DicomMetaDictionary.denaturalizeDataset({
    SOPClassUID: '1.2.840.10008.5.1.4.1.1.77.1.5.1',
    SpecificCharacterSet: 'ISO_IR 192',
    StudyDate: '20260304',
    Rows: 8,
    Columns: 8,
    SamplesPerPixel: 3,
    BitsAllocated: 8,
    BitsStored: 8,
    PixelRepresentation: 0,
    PhotometricInterpretation: 'RGB',
    PixelData: new Uint8Array(192).map((_, i) => (i % 3 === 0 ? shade : 0)).buffer,
    _vrMap: { PixelData: 'OB' },
    ...tags,
  });
  return Buffer.from(file.write());
}

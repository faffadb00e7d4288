export const MAX_FILE_BYTES = 500e6;
export const MAX_PIXELS = 64e6;
export const TOO_LARGE = 'The file is larger than the limit of 500 MB.';

/** The target of the decoding that stands for reading a format which can run code, such as pickle. */
export const UNSAFE_FORMAT = 'serialised objects';

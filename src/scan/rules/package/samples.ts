/** A zip of one empty member, for the examples of the rules about archives. */
export function zipOf(name: string, { encrypted = false } = {}): Uint8Array {
  const content = Buffer.alloc(encrypted ? 12 : 0);
  const fields = Buffer.alloc(26);
  fields.writeUInt16LE(Number(encrypted), 2);
  fields.writeUInt32LE(content.length, 14);
  fields.writeUInt16LE(name.length, 22);
  const member = Buffer.concat([Buffer.from('PK\x03\x04'), fields, Buffer.from(name), content]);
  const directory = Buffer.concat([Buffer.from('PK\x01\x02\0\0'), fields, Buffer.alloc(14), Buffer.from(name)]);
  const end = Buffer.from(`PK\x05\x06\0\0\0\0\x01\0\x01\0${'\0'.repeat(10)}`);
  end.writeUInt32LE(directory.length, 12);
  end.writeUInt32LE(member.length, 16);
  return Buffer.concat([member, directory, end]);
}

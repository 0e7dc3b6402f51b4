/** A zip, uncompressed and with no checksums, for the examples of the rules about archives. */
export function zipOf(members: Record<string, string | Uint8Array>, { encrypted = false } = {}): Buffer {
  const stored: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const [path, member] of Object.entries(members)) {
    const [name, content] = [Buffer.from(path), Buffer.from(member)];
    const body = Buffer.concat([Buffer.alloc(encrypted ? 12 : 0), content]);
    const fields = Buffer.alloc(26);
    fields.writeUInt16LE(Number(encrypted), 2);
    fields.writeUInt32LE(body.length, 14);
    fields.writeUInt32LE(content.length, 18);
    fields.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    const record = Buffer.concat([Buffer.from('PK\x03\x04'), fields, name, body]);
    stored.push(record);
    directory.push(Buffer.concat([Buffer.from('PK\x01\x02\0\0'), fields, place, name]));
    offset += record.length;
  }
  const end = Buffer.from('PK\x05\x06'.padEnd(22, '\0'));
  end.writeUInt16LE(stored.length, 8);
  end.writeUInt16LE(stored.length, 10);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...stored, ...directory, end]);
}

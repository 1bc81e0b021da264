import { crc32, deflateRawSync } from "node:zlib";

/** A DTD 4.x application. Each option is markup that goes in its place. */
export function applicationXml({ number = "14000001", front = "", description = "<p>Text.</p>", claims = "" } = {}) {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-application SYSTEM "us-patent-application-v44-2014-04-03.dtd" [ ]>
<us-patent-application lang="EN" date-produced="20150623">
<us-bibliographic-data-application>
<publication-reference><document-id><doc-number>2015${number.slice(1)}</doc-number><kind>A1</kind><date>20150709</date></document-id></publication-reference>
<application-reference appl-type="utility"><document-id><doc-number>${number}</doc-number><date>20140106</date></document-id></application-reference>
<invention-title>Rotor</invention-title>${front}
</us-bibliographic-data-application>
<abstract><p num="0000">A rotor.</p></abstract>
<description>${description}</description>
<claims>${claims}</claims>
</us-patent-application>
`;
}

/** A zip archive of `{ name: content }`. `stated` overrides the `checksum`, `size` or `flags` of every entry. */
export function zipOf(files, stated = {}) {
  const [body, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(bytes);
    const fields = Buffer.alloc(26);
    fields.writeUInt16LE(20, 0);
    fields.writeUInt16LE(stated.flags ?? 0, 2);
    fields.writeUInt16LE(8, 4);
    fields.writeUInt32LE(stated.checksum ?? crc32(bytes), 10);
    fields.writeUInt32LE(packed.length, 14);
    fields.writeUInt32LE(stated.size ?? bytes.length, 18);
    fields.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    body.push(Buffer.from("PK\x03\x04"), fields, name, packed);
    directory.push(Buffer.from("PK\x01\x02\x14\x00"), fields, place, name);
    offset += 30 + name.length + packed.length;
  }
  const end = Buffer.alloc(22);
  end.write("PK\x05\x06");
  end.writeUInt16LE(directory.length / 4, 8);
  end.writeUInt16LE(directory.length / 4, 10);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...body, ...directory, end]);
}

"""Reads the USPTO XML samples with lxml and the USPTO's own entity sets, and prints test/data/uspto-xml.json.

    python test/reference/uspto_xml.py "$PATENTLAB_DATA" > test/data/uspto-xml.json

A text is recorded as a digest, taken without the spacing and the marks that patentlab adds to formulae and tables.
"""
import hashlib
import json
import re
import sys
import unicodedata
from pathlib import Path

from lxml import etree

formats = Path(sys.argv[1]) / "formats"
entities = {}
for path in sorted((formats / "dtd/entities").glob("*.ent")):
    for name, value in re.findall(r'<!ENTITY\s+([\w.]+)\s+"([^"%]*)"', path.read_text("latin1")):
        entities.setdefault(name, value)
SUBSET = "".join(f'<!ENTITY {name} "{value}">' for name, value in entities.items() if name not in ("lt", "amp", "gt"))
CONTINUING = [name + suffix for name in ("continuation", "continuation-in-part", "division") for suffix in ("", "-of")]
PARSER = etree.XMLParser(resolve_entities="internal", no_network=True)


def digest(elements):
    text = unicodedata.normalize("NFKC", "".join(element.xpath("string()") for element in elements))
    text = re.sub(r"[\s|^_()/√;●\u2061-\u2064\ue000-\uf8ff]", "", text)
    return hashlib.sha256(text.encode()).hexdigest()[:12] if text else None


def date(digits):
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}" if digits else None


def read(root):
    def text(path, node=root[0]):
        return node.xpath(f"normalize-space({path})")

    def codes(path):
        found = []
        for node in root[0].xpath(path):
            parts = 'concat(section, class, subclass, main-group, "/", subgroup)' if len(node) else "."
            found.append(re.sub(r"^(....)0+", r"\1", text(parts, node)))
        return list(dict.fromkeys(found)) or None

    etree.strip_elements(root, "number", with_tail=False)
    abstract = root.xpath("abstract/p[normalize-space() != 'Abstract of the Disclosure'] | subdoc-abstract/paragraph")
    publication = "(document-id | publication-reference/document-id)"
    number = text("(domestic-filing-data | application-reference)//doc-number")
    people = root[0].xpath(".//first-named-inventor | .//inventor | .//applicant[@app-type='applicant-inventor']")
    return {
        "application_number": number,
        "publication_number": "US" + text(f"{publication}/doc-number") + text(f"{publication}/*[starts-with(name(), 'kind')]"),
        "filing_date": date(text("domestic-filing-data/filing-date | application-reference//date")),
        "date_published": date(text(f"{publication}/*[contains(name(), 'date')]")),
        "date_produced": date(root.get("date-produced")),
        "ipcr_labels": codes(".//ipc | .//classification-ipcr | classification-ipc/*[contains(name(), '-classification')]"),
        "cpc_labels": codes(".//classification-cpc"),
        "foreign": root[0].xpath("boolean(foreign-priority-data | priority-claims/*)"),
        "continuation": number in [
            re.sub(r"\D", "", text("(.//child | .//child-doc)/document-id/doc-number", relation))
            for relation in root[0].iter(*CONTINUING)
        ],
        "inventors": len(people),
        "surnames": digest(name for person in people for name in person.xpath(".//family-name | .//last-name")),
        "claim_count": len(root.xpath("*/claim")),
        "title": digest(root[0].xpath(".//title-of-invention | invention-title")),
        "abstract": digest(abstract),
        "claims": digest(root.xpath("*/claim")),
        "full_description": digest(root.xpath("description | subdoc-description")),
    }


rows = []
for path in sorted((formats / "xml").glob("v*/*")):
    for match in re.finditer(r"<(us-patent-application|patent-application-publication)[ >].*?</\1>", path.read_text(), re.S):
        root = etree.fromstring(f"<!DOCTYPE {match[1]} [{SUBSET}]>{match[0]}", PARSER)
        rows.append({"file": f"{path.parent.name}/{path.name}", **read(root)})
print(json.dumps(rows))

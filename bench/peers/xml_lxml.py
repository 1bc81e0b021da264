"""Reads a file of concatenated USPTO applications with lxml, and extracts the fields that patentlab does.

Text is gathered by lxml's own serializer, the fastest way that it has. So this does less than patentlab, which also
lays out lines, tables and formulae.
"""
import html.entities
import json
import re
import sys
import time

from lxml import etree

PARSER = etree.XMLParser(huge_tree=True, load_dtd=False, resolve_entities=False, no_network=True)
GREEK = dict(zip("a b g d e z ee th i k l m n x o p r s t u ph kh ps oh".split(), "αβγδεζηθικλμνξοπρστυφχψω"))
NAMED = {name[:-1]: text for name, text in html.entities.html5.items() if name.endswith(";")}
NAMED |= {name + "gr": letter for name, letter in GREEK.items()}
NAMED |= {name.upper() + "gr": letter.upper() for name, letter in GREEK.items()}
REFERENCES = {name.encode(): "".join(f"&#{ord(c)};" for c in text).encode() for name, text in NAMED.items()}
ENTITY = re.compile(rb"&([A-Za-z][\w.]*);")


def documents(path):
    with open(path, "rb") as file:
        rest = b""
        while chunk := file.read(1 << 20):
            *whole, rest = (rest + chunk).split(b"<?xml ")
            yield from (b"<?xml " + document for document in whole if document)
        yield b"<?xml " + rest


def raw(element):
    return "" if element is None else etree.tostring(element, method="text", encoding=str, with_tail=False)


def text(element):
    return " ".join(raw(element).split())


def sections(abstract, claims, description):
    whole = text(description)
    found = {"background": "", "summary": ""}
    if description is not None:
        start, topic, at = 0, None, 0
        for heading in map(text, description.iter("heading")):
            upper = heading.upper()
            last = "DRAWING" in upper or "DETAILED" in upper
            new = "background" if "BACKGROUND" in upper else "summary" if "SUMMARY" in upper else None
            if new or last:
                at = whole.find(heading, at)
                if topic:
                    found[topic] += whole[start:at]
                start, topic = at, new
            if last:
                break
    lines = [] if claims is None else [text(claim) for claim in claims.iterchildren("claim")]
    return {"abstract": text(abstract), "claims": "\n".join(lines), "full_description": whole, **found}


def version_1(root):
    etree.strip_elements(root, "number", with_tail=False)
    front = root[0]
    return {
        "application_number": front.findtext("domestic-filing-data/application-number/doc-number"),
        "publication_number": front.findtext("document-id/doc-number") + front.findtext("document-id/kind-code"),
        "title": text(front.find("technical-information/title-of-invention")),
        "filing_date": front.findtext("domestic-filing-data/filing-date"),
        "date_published": front.findtext("document-id/document-date"),
        "ipcr_labels": [code.text for code in front.iter("ipc")],
        "uspc": [part.text for part in next(front.iter("uspc"), ())],
        "inventor_list": [
            [person.findtext(f".//{name}") for name in ("family-name", "given-name", "city", "state", "country-code")]
            for person in front.iter("first-named-inventor", "inventor")
        ],
        "continuation": next(front.iter("continuation-of", "continuation-in-part-of", "division-of"), None) is not None,
        "foreign": front.find("foreign-priority-data") is not None,
        **sections(root.find("subdoc-abstract"), root.find("subdoc-claims"), root.find("subdoc-description")),
    }


def codes(front, name):
    parts = ("section", "class", "subclass", "main-group", "subgroup")
    return ["".join(part.text for part in code.iterchildren(parts)) for code in front.iter(name)]


def version_4(root):
    front = root[0]
    publication, application = front[0][0], front[1][0]
    return {
        "application_number": application.findtext("doc-number"),
        "publication_number": publication.findtext("doc-number") + publication.findtext("kind"),
        "title": text(front.find("invention-title")),
        "filing_date": application.findtext("date"),
        "date_produced": root.get("date-produced"),
        "date_published": publication.findtext("date"),
        "ipcr_labels": codes(front, "classification-ipcr") or [front.findtext("classification-ipc/main-classification")],
        "cpc_labels": codes(front, "classification-cpc"),
        "uspc": front.findtext("classification-national/main-classification"),
        "inventor_list": [
            [part.text for part in person[0].iter("last-name", "first-name", "city", "state", "country")]
            for person in front.iter("applicant", "inventor")
        ],
        "continuation": next(front.iter("continuation", "continuation-in-part", "division"), None) is not None,
        "foreign": front.find("priority-claims") is not None,
        **sections(root.find("abstract"), root.find("claims"), root.find("description")),
    }


started, cpu_started = time.perf_counter(), time.process_time()
records = characters = 0
for document in documents(sys.argv[1]):
    if b"patent-application-publication" in document[:200]:
        document = ENTITY.sub(lambda match: REFERENCES.get(match[1], b""), document)
        record = version_1(etree.fromstring(document, PARSER))
    else:
        record = version_4(etree.fromstring(document, PARSER))
    records += 1
    characters += len(record["claims"]) + len(record["full_description"])
seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
print(json.dumps({"seconds": seconds, "cpuSeconds": cpu_seconds, "records": records, "characters": characters}))

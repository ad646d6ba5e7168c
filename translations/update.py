"""Brings the catalogues in line with the texts in the source, and names each entry that needs work.

With --check it changes nothing. The exit status is 1 unless every catalogue is complete and sound.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LITERAL = r'"(?:[^"\\\n]|\\.)*"'
LITERALS = rf"(?:{LITERAL}\s*)+"
FIELD = re.compile(rf"^msg(ctxt|id|str) ({LITERALS})", re.MULTILINE)
TOKEN = re.compile(
    rf"""//[^\n]*|R"\((?s:.*?)\)"|'(?:[^'\\]|\\.)'|{LITERAL}"""
    rf"|\b(?P<call>tr|QT_TR_NOOP|message|storedText|[A-Z]\w*Error|Error)[({{]\s*(?P<text>{LITERALS})"
    rf"(?:,\s*(?P<second>{LITERALS}))?"
    r'|(?<![\w.>])(?P<opaque>message|storedText|throw Error)\((?!\s*"|\)|const |pattern\b)'
)
PLACEHOLDER = re.compile(r"%L?[1-9n]|%[pvm]\b|\(\*[^)]*\)")
MNEMONIC = re.compile(r"&(?=\S)")

Key = tuple[str, str]  # the context and the English text


def joined(literals: str) -> str:
    return "".join(json.loads(part) for part in re.findall(LITERAL, literals))


def source_texts(problems: list[str]) -> list[Key]:
    """In the order of the files, which keeps the texts of one screen together."""
    keys: dict[Key, None] = {}
    for file in sorted(path for folder in ("app", "core", "ui") for path in (ROOT / folder).rglob("*")):
        if file.suffix not in (".cpp", ".h"):
            continue
        for found in TOKEN.finditer(file.read_text(encoding="utf-8")):
            if found["opaque"]:
                problems.append(f"{file.relative_to(ROOT)}: {found['opaque']}() needs a literal pattern")
            elif found["call"]:
                hint = joined(found["second"] or "") if found["call"] == "tr" else ""
                text = joined(found["text"])
                if re.search(r"[A-Za-z]", text) or (found["call"] == "storedText" and text != "%1"):
                    keys["stored" if found["call"] == "storedText" else hint, text] = None
    return list(keys)


def read(catalogue: Path) -> dict[Key, str]:
    """A fuzzy translation counts as none."""
    entries = {}
    for block in catalogue.read_text(encoding="utf-8").split("\n\n"):
        fields = {name: joined(text) for name, text in FIELD.findall(block)}
        if "id" in fields and not re.search(r"^#,.*fuzzy", block, re.MULTILINE):
            entries[fields.get("ctxt", ""), fields["id"]] = fields["str"]
    return entries


def written(keys: list[Key], entries: dict[Key, str]) -> str:
    def block(key: Key) -> str:
        fields = [("msgctxt", key[0])] * bool(key[0]) + [("msgid", key[1]), ("msgstr", entries.get(key, ""))]
        return "".join(f"{name} {json.dumps(text, ensure_ascii=False)}\n" for name, text in fields)

    note = "# Model-translated, and not yet checked by a dentist who speaks the language. See docs/languages.md.\n"
    return note + "\n".join(block(key) for key in [("", ""), *keys])


def faults(english: str, translation: str) -> Iterator[str]:
    if not translation:
        yield "untranslated"
        return
    if sorted(PLACEHOLDER.findall(english)) != sorted(PLACEHOLDER.findall(translation)):
        yield "other placeholders"
    if len(MNEMONIC.findall(english)) != len(MNEMONIC.findall(translation)):
        yield "other & marks"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    problems: list[str] = []
    keys = source_texts(problems)
    for catalogue in sorted((ROOT / "translations").glob("*.po")):
        entries = read(catalogue)
        if not check:
            catalogue.write_text(written(keys, entries), encoding="utf-8")
        elif unused := entries.keys() - {("", ""), *keys}:
            problems.append(f"{catalogue.name}: {len(unused)} entries are no longer used; ./run translate drops them")
        problems += [
            f"{catalogue.name}: {fault}: {key[1]!r}" for key in keys for fault in faults(key[1], entries.get(key, ""))
        ]
    print("\n".join(problems) or f"All {len(keys)} texts are translated.", file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())

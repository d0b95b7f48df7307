"""Prints each indicator of a bundle, with its sighting, as the stix2 library reads it."""
import json
import re
import sys
import uuid
from pathlib import Path

import stix2
from stix2patterns.v21.pattern import Pattern

NAMESPACE = uuid.UUID("c1f4a0de-7b35-4c0e-9d52-6e8a3b17f2c9")


def literal(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token.startswith("'") else token


def minute(time: stix2.utils.STIXdatetime) -> str:
    return time.strftime("%Y-%m-%dT%H:%M")


bundle = stix2.parse(Path(sys.argv[1]).read_text(encoding="utf-8"), allow_custom=False)
objects = {one.id: one for one in bundle.objects}
assert len(objects) == len(bundle.objects), "An identifier is used twice."
for sighting in (one for one in bundle.objects if one.type == "sighting"):
    indicator = objects[sighting.sighting_of_ref]
    assert objects[indicator.created_by_ref].type == "identity"
    assert sighting.object_marking_refs == indicator.object_marking_refs
    comparisons = [
        f"{kind}:{'.'.join(path)} {operator} {literal(value)}"
        for kind, found in Pattern(indicator.pattern).inspect().comparisons.items()
        for path, operator, value in found
    ]
    names = ("\0".join(["test", "a", "key", job, indicator.name]) for job in ("scanners", "sources"))
    row = {
        "name": indicator.name,
        "documented_id": any(indicator.id == f"indicator--{uuid.uuid5(NAMESPACE, name)}" for name in names),
        "comparisons": "; ".join(comparisons),
        "markings": ",".join(objects[marking].name for marking in indicator.object_marking_refs),
        "valid_until": minute(indicator.valid_until),
        "first_seen": minute(sighting.first_seen),
        "last_seen": minute(sighting.last_seen),
        "count": sighting["count"],
    }
    print(json.dumps(row))

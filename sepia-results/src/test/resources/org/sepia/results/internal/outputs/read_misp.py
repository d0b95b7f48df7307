"""Prints each attribute of a feed as PyMISP reads it, and checks the manifest and the hashes."""
import json
import sys
from pathlib import Path

from pymisp import MISPEvent

folder = Path(sys.argv[1])
hashes: list[str] = []
for identifier, entry in json.loads((folder / "manifest.json").read_text()).items():
    event = MISPEvent()
    event.load_file(folder / f"{identifier}.json")
    for field, value in event.manifest[identifier].items():
        if field == "Tag":
            value = [{"name": tag["name"], "colour": tag["colour"]} for tag in value]
        assert entry[field] == value or str(entry[field]) == str(value), (field, entry[field], value)
    for attribute in event.attributes:
        assert attribute.type in attribute.describe_types["category_type_mappings"][attribute.category]
        if not attribute.deleted:
            hashes += [f"{digest},{identifier}" for digest in attribute.hash_values("md5")]
        row = {
            "type": attribute.type,
            "value": attribute.value,
            "tag": ",".join(tag.name for tag in event.tags),
            "first_seen": attribute.first_seen.strftime("%Y-%m-%dT%H:%M"),
            "last_seen": attribute.last_seen.strftime("%Y-%m-%dT%H:%M"),
            "deleted": attribute.deleted,
            "to_ids": attribute.to_ids,
        }
        print(json.dumps(row))
assert sorted(hashes) == sorted((folder / "hashes.csv").read_text().splitlines())

"""traffic.py SITE FILE: writes ten seconds of generated traffic at site 1, 2 or 3, as pcap."""

import random
import struct
import sys
from ipaddress import ip_address

FIN, SYN, ACK = 0x01, 0x02, 0x10
SEGMENT = 1460
CHECKIN = b"X-Bot-Checkin: 1\r\n"

# A bot's address, the sites it visits, and how much it sends before it gives itself away.
BOTS = [
    ("203.0.113.7", (1, 2, 3), 0),
    ("203.0.113.8", (1, 3), 1450),  # across two segments
    ("203.0.113.9", (2,), 0),  # at one site only, so it stays private
    ("203.0.113.66", (1, 2, 3), 100_000),  # beyond what is sampled
]


def connection(start, client, server, request, answer):
    """Yields the time and the frame of each packet. Checksums are left at 0."""
    ends = (client, server)
    sequence = [1000, 5000]
    steps = [(0, SYN, b""), (1, SYN | ACK, b""), (0, ACK, b"")]
    for side, data in enumerate((request, answer)):
        for at in range(0, len(data), SEGMENT):
            steps += [(side, ACK, data[at : at + SEGMENT]), (1 - side, ACK, b"")]
    steps += [(0, FIN | ACK, b""), (1, FIN | ACK, b""), (0, ACK, b"")]
    for step, (side, flags, payload) in enumerate(steps):
        (source, source_port), (target, target_port) = ends[side], ends[1 - side]
        acknowledged = sequence[1 - side] if flags & ACK else 0
        ip = struct.pack("!HHIBBH4s4s", 0x4500, 40 + len(payload), 0, 64, 6, 0, source, target)
        tcp = struct.pack(
            "!HHIIHHI", source_port, target_port, sequence[side], acknowledged, 0x5000 | flags, 65535, 0
        )
        sequence[side] += len(payload) + bool(flags & (SYN | FIN))
        yield start + 500 * step, bytes(12) + b"\x08\x00" + ip + tcp + payload


def write(site, path):
    dice = random.Random(site)
    server = (ip_address(f"192.0.2.{site}").packed, 7000)
    visits = [(f"198.51.100.{1 + i % 250}", bytes(300)) for i in range(2000)]
    for address, sites, delay in BOTS:
        if site in sites:
            visits.append((address, bytes(delay) + CHECKIN))
    packets = []
    for number, (address, request) in enumerate(visits):
        client = (ip_address(address).packed, 30_000 + number)
        answer = bytes(min(1_000_000, int(dice.lognormvariate(8.3, 2))))
        packets += connection(dice.randrange(10_000_000), client, server, request, answer)
    with open(path, "wb") as out:
        out.write(struct.pack("<IHHQII", 0xA1B2C3D4, 2, 4, 0, 65535, 1))
        for micros, frame in sorted(packets):
            seconds, rest = divmod(micros, 1_000_000)
            out.write(struct.pack("<IIII", 1_700_000_000 + seconds, rest, len(frame), len(frame)) + frame)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("1", "2", "3"):
        sys.exit(__doc__)
    write(int(sys.argv[1]), sys.argv[2])

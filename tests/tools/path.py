"""Runs a command where every packet to 127.0.0.1 is really delayed, and some are dropped.

It needs a network namespace of its own:
    unshare --net --map-root-user python3 path.py [--rtt MS] [--jitter MS] [--loss PCT] COMMAND...
"""
import argparse
import fcntl
import heapq
import os
import random
import select
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path

TUNSETIFF = 0x400454CA
IFF_TUN_NO_PI = 0x1001
PROTOCOL_AT = 9
PORTS = slice(20, 24)


def open_detour() -> int:
    """Routes loopback out through a device that we read, and what we write there back in."""
    if subprocess.check_output(["ip", "-o", "address"]):
        sys.exit("This changes the routes, so it runs only in a new network namespace.")
    device = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH", b"detour", IFF_TUN_NO_PI))
    for name, value in {"route_localnet": 1, "accept_local": 1, "rp_filter": 0}.items():
        for interface in ["all", "detour"]:
            Path(f"/proc/sys/net/ipv4/conf/{interface}/{name}").write_text(str(value))
    subprocess.run(["ip", "-batch", "-"], check=True, text=True, input="""
        link set lo up
        link set detour up txqueuelen 10000
        route add 127.0.0.1 dev detour src 127.0.0.1 table 100
        rule add priority 1 iif detour lookup local
        rule add priority 2 to 127.0.0.1 lookup 100
        rule add priority 3 lookup local
        rule delete priority 0
    """)
    return device


def carry(device: int, child: subprocess.Popen[bytes], link: argparse.Namespace) -> None:
    dice = random.Random(link.seed)
    flying: list[tuple[float, int, bytes]] = []
    latest: dict[bytes, float] = {}
    count = dropped = 0
    while child.poll() is None:
        wait = max(flying[0][0] - time.monotonic(), 0) if flying else 0.05
        if select.select([device], [], [], wait)[0]:
            packet = os.read(device, 65536)
            due = time.monotonic() + (link.rtt / 2 + dice.uniform(-1, 1) * link.jitter) / 1000
            # TCP takes overtaking for loss, which would count against it twice.
            if packet[PROTOCOL_AT] == socket.IPPROTO_TCP:
                due = latest[packet[PORTS]] = max(due, latest.get(packet[PORTS], 0))
            count += 1
            if dice.random() * 100 < link.loss:
                dropped += 1
            else:
                heapq.heappush(flying, (due, count, packet))
        while flying and flying[0][0] <= time.monotonic():
            os.write(device, heapq.heappop(flying)[2])
    print(f"The path dropped {dropped} of {count} packets.", file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"rtt": 100, "jitter": 10, "loss": 1, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=float, default=default)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    link = parser.parse_args()
    device = open_detour()
    with subprocess.Popen(link.command) as child:
        carry(device, child, link)
    return child.returncode


if __name__ == "__main__":
    sys.exit(main())
